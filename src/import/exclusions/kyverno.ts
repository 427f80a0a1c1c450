// What Kyverno's ConfigMap exempts: resource filters, users and groups, and what its webhooks are not sent.
import * as z from 'zod';
import { matchesGlob } from '../../kube/glob.ts';
import { isRecord, jsonEqual, valueAt } from '../../kube/json.ts';
import { parseApiResource } from '../../kube/kinds.ts';
import { labelSelector } from '../../kube/schemas.ts';
import { and, matchesWildcard, not, or } from '../rules/logic.ts';
import { BOOLEAN, cel, constant, STRING, type Term } from '../rules/term.ts';
import { nameOf, ofKinds, type SourceNode } from '../source.ts';
import type { RequestType } from '../webhooks.ts';
import { notSentTo, SUBRESOURCE, type Exclusion, type Exclusions } from './exclusion.ts';

function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.infer<Schema> | undefined> {
  const parse = (text: unknown): unknown => {
    try {
      return typeof text === 'string' && text.trim() !== '' ? (JSON.parse(text) ?? undefined) : undefined;
    } catch {
      return text;
    }
  };
  return z.preprocess(parse, schema.optional());
}

const selectors = z.looseObject({
  namespaceSelector: labelSelector.nullish(),
  objectSelector: labelSelector.nullish(),
});
const text = z.string().max(100_000).nullish();

const settings = z.looseObject({
  resourceFilters: text,
  excludeUsernames: text,
  excludeGroups: text,
  excludeRoles: text,
  excludeClusterRoles: text,
  // A list up to Kyverno 1.12, of which only the first entry counts.
  webhooks: json(z.preprocess((value) => (Array.isArray(value) ? ((value[0] as unknown) ?? {}) : value), selectors)),
  matchConditions: json(z.array(z.looseObject({ expression: z.string().max(5000) }))),
});

type Settings = z.infer<typeof settings>;

/** The ConfigMap's name follows the Helm release's, so it is told by its keys. */
function isKyvernoConfigMap(source: SourceNode): boolean {
  const data = source.at('data').value;
  if (!isRecord(data)) return false;
  const hasSetting = Object.keys(settings.shape).some((key) => key in data);
  return 'resourceFilters' in data || (hasSetting && nameOf(source) === 'kyverno');
}

/** Globs for a group, a version, a kind and a subresource, from `Pod`, `Pod/exec`, `v1/Pod` or `apps/v1/Deployment`. */
function parseKind(written: string): [string, string, string, string] {
  const segments = written.split('/');
  const parts = [...segments.slice(0, -1), ...segments.at(-1)!.split('.')];
  const [first = '', second = '', third = '', fourth = ''] = parts;
  const isVersion = /^(v\d+((alpha|beta)\d+)?|\*)$/.test(first);
  if (parts.length === 1) return ['*', '*', first, ''];
  if (parts.length === 2) {
    const isSubresource = !isVersion || (first === '*' && second === second.toLowerCase());
    return isSubresource ? ['*', '*', first, second] : ['*', first, second, ''];
  }
  return parts.length === 3 && isVersion ? ['*', first, second, third] : [first, second, third, fourth];
}

/** Decided here where the text is known, which keeps the filters for other kinds out of a step. */
function matches(known: string | undefined, atRequest: Term, glob: string): Term {
  return known === undefined || glob.includes('?')
    ? matchesWildcard(atRequest, glob)
    : constant(matchesGlob(glob, known));
}

/** @param filter `kind,namespace,name`, where a part that is left out matches only an empty one */
function excludedByFilter(filter: string): Exclusion[] {
  const [written = '', namespace = '', name = ''] = filter.split(',');
  const [group, version, kind, subresource] = parseKind(written);
  if (!/^[a-z\d*?-]+$/.test(namespace)) return [];
  const isGlob = namespace !== '*' && !namespace.includes('?');
  const when = (request: RequestType): Term => {
    const isKind = and(
      matches(parseApiResource(request.apiResource).group, cel(STRING)`request.kind.group`, group),
      matches(request.kind, cel(STRING)`request.kind.kind`, kind),
      matches(request.subresource, SUBRESOURCE, subresource),
      matchesWildcard(cel(STRING)`request.kind.version`, version),
    );
    // A name that the API server has yet to generate is empty. A Namespace is exempted by the filter's namespace alone.
    const isNamed = matchesWildcard(cel(STRING)`request.?name.orValue('')`, request.kind === 'Namespace' ? '*' : name);
    return and(isKind, isGlob ? undefined : matchesWildcard(cel(STRING)`request.namespace`, namespace), isNamed);
  };
  return [{ reason: "in Kyverno's resourceFilters", clauses: isGlob ? { namespaces: [namespace] } : {}, when }];
}

/** An entry with a `!` is a requester who is never excluded. */
function requestersIn(list: string | null | undefined): { excluded: string[]; included: string[] } {
  const entries = (list ?? '').split(',').map((one) => one.trim());
  const included = entries.filter((one) => one.startsWith('!')).map((one) => one.slice(1).trim());
  return { excluded: entries.filter((one) => one && !one.startsWith('!')), included: included.filter(Boolean) };
}

function excludedRequesters({ excludeUsernames, excludeGroups }: Settings): Exclusion[] {
  const [users, groups] = [requestersIn(excludeUsernames), requestersIn(excludeGroups)];
  const isUser = (glob: string): Term => matchesWildcard(cel(STRING)`request.userInfo.username`, glob);
  const isInGroup = (glob: string): Term =>
    cel(BOOLEAN)`request.userInfo.?groups.orValue([]).exists(g, ${matchesWildcard(cel(STRING)`g`, glob)})`;
  const isExcludable = not(or(...users.included.map(isUser), ...groups.included.map(isInGroup)));
  const by = (clause: 'users' | 'groups', globs: string[], test: (glob: string) => Term): Exclusion[] => {
    const reason = `in Kyverno's ${clause === 'users' ? 'excludeUsernames' : 'excludeGroups'}`;
    if (globs.some((glob) => glob.includes('?')))
      return [{ reason, when: () => and(or(...globs.map(test)), isExcludable) }];
    return globs.length > 0 ? [{ reason, clauses: { [clause]: globs }, when: () => isExcludable }] : [];
  };
  return [...by('users', users.excluded, isUser), ...by('groups', groups.excluded, isInGroup)];
}

function namesRoles({ excludeRoles, excludeClusterRoles, ...others }: Settings): boolean {
  const roles = [excludeRoles, excludeClusterRoles].map(requestersIn);
  const isIncluding = roles.some(({ included }) => included.length > 0) && excludedRequesters(others).length > 0;
  return isIncluding || roles.some(({ excluded }) => excluded.length > 0);
}

/** @param forCelPolicies their webhooks get the ConfigMap's selectors, but not its `matchConditions` */
export function kyvernoExclusions(documents: readonly SourceNode[], forCelPolicies: boolean): Exclusions {
  const sources = ofKinds(documents, ['ConfigMap']).filter(isKyvernoConfigMap);
  const [source] = sources;
  if (!source) {
    const note = "Kyverno's own ConfigMap is not among the inputs, so the steps do not exempt what that excludes.";
    return { all: [], sources, note };
  }
  const other = sources.find(({ value }) => !jsonEqual(valueAt(value, ['data']), source.at('data').value));
  if (other)
    throw other.error(`Kyverno has other settings at ${source.place}; import the files of one cluster at a time`);

  const fields = source.at('data').read(settings);
  const filters = Array.from((fields.resourceFilters ?? '').matchAll(/\[([^[\]]{0,1000})\]/g), ([, filter]) => filter!);
  const matchConditions = forCelPolicies ? [] : fields.matchConditions;
  const all = [
    ...filters.flatMap(excludedByFilter),
    ...excludedRequesters(fields),
    ...notSentTo({ ...fields.webhooks, matchConditions }, "not sent to Kyverno's webhook"),
  ];
  const problem = namesRoles(fields)
    ? `${source.title} excludes requesters by their roles, which only the authorizer knows; name them in excludeUsernames or excludeGroups`
    : undefined;
  return { all, sources, problem };
}
