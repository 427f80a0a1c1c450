// Gatekeeper's Assign, AssignImage, AssignMetadata and ModifySet, as rules to import.
import * as z from 'zod';
import { jsonEqual } from '../kube/json.ts';
import { requirementsOf, type Requirement } from '../kube/label-selector.ts';
import { labelSelector } from '../kube/schemas.ts';
import { quote } from '../kube/text.ts';
import { fieldAt, loopOver, rootVariable } from './rules/access.ts';
import { adding, canMerge, editIn, hasKeys, termAt, type Edit, type Segment, type Setting } from './rules/edit.ts';
import { and, concatenation, isPresent, matchesWildcard, not, or, orElse, relation } from './rules/logic.ts';
import { OPERATIONS, type MatchEntry, type Operation, type Variant } from './rules/steps.ts';
import { distinctTargets, isServed, targetOf, type Target } from './rules/target.ts';
import { cel, constant, FALSE, operand, PRECEDENCE, STRING, TRUE, Untranslatable, type Term } from './rules/term.ts';
import type { Rule } from './rules/translate.ts';
import { parseStrictly, texts, withoutEmpty, type SourceNode } from './source.ts';

const applyTo = z.array(z.strictObject({ groups: texts, versions: texts, kinds: texts, operations: texts }));

const match = z.strictObject({
  source: z.enum(['All', 'Original', 'Generated']).nullish(),
  scope: z.string().nullish(),
  kinds: z.array(z.strictObject({ apiGroups: texts, kinds: texts })).nullish(),
  namespaces: texts,
  excludedNamespaces: texts,
  labelSelector: labelSelector.nullish(),
  namespaceSelector: labelSelector.nullish(),
  name: z.string().nullish(),
});

type Match = z.infer<typeof match>;
type Request = [Target, Operation];

function isAny(names: readonly string[] | null | undefined): boolean {
  return !names?.length || names.includes('*');
}

function allows(names: readonly string[] | null | undefined, name: string): boolean {
  return isAny(names) || names!.includes(name);
}

function takes({ kinds, scope }: Match, { kind, group }: Pick<Target, 'kind' | 'group'>): boolean {
  if (scope === (kind === 'Namespace' ? 'Namespaced' : 'Cluster')) return false;
  return !kinds?.length || kinds.some((one) => allows(one.kinds, kind) && allows(one.apiGroups, group));
}

/** An AssignMetadata has no `applyTo`, so its `match` has to name the kinds. */
function namedBy({ kinds }: Match): Target[] {
  if (!kinds?.length || kinds.some((one) => isAny(one.kinds)))
    throw new Untranslatable('it is for every kind, and a step has to name its kinds; list them under match.kinds');
  return distinctTargets(
    kinds.flatMap((one) =>
      one.kinds!.flatMap((kind) =>
        (isAny(one.apiGroups) ? [undefined] : one.apiGroups!)
          .filter((group) => isServed(kind, group))
          .map((group) => targetOf(kind, group)),
      ),
    ),
  );
}

function requestsOf(applied: z.infer<typeof applyTo> | undefined, wanted: Match): Request[] {
  if (wanted.source === 'Generated')
    throw new Untranslatable('it is for what Gatekeeper expands, and a step sees only what a client sends');
  const requests = applied?.flatMap(({ groups, versions, kinds, operations }) =>
    (groups ?? [])
      .flatMap((group) => (kinds ?? []).map((kind) => ({ group, kind })))
      .filter((one) => isServed(one.kind, one.group, versions ?? []) && takes({ kinds: wanted.kinds }, one))
      .flatMap(({ kind, group }) =>
        OPERATIONS.filter((one) => allows(operations, one)).map((one): Request => [targetOf(kind, group), one]),
      ),
  );
  const all = requests ?? namedBy(wanted).flatMap((target) => OPERATIONS.map((one): Request => [target, one]));
  return all.filter(([target]) => takes(wanted, target));
}

function meets(object: Term, { key, operator, values }: Requirement): Term {
  const value = fieldAt(object, ['metadata', 'labels', key]);
  const holds = values?.length ? and(value.guard, relation(value, 'in', constant(values))) : isPresent(value);
  return operator === 'In' || operator === 'Exists' ? holds : not(holds);
}

function isNamed(object: Term, pattern: string | null | undefined): Term {
  if (!pattern) return TRUE;
  const holds = (key: string): Term =>
    matchesWildcard(orElse(fieldAt(object, ['metadata', key]), constant('')), pattern);
  return or(holds('name'), pattern.endsWith('*') ? holds('generateName') : FALSE);
}

/**
 * Gatekeeper looks only at the new object's labels, and a step's selector at the old one's too. So for updates they
 * become conditions of the edit.
 */
function entriesOf(
  wanted: Match,
  object: Term,
  target: Target,
  seesUpdates: boolean,
): Pick<Variant, 'match' | 'except'> & { when: Term[] } {
  const { namespaces, excludedNamespaces, labelSelector: objectSelector, namespaceSelector } = wanted;
  const isOwn = target.kind === 'Namespace';
  const selectors = seesUpdates ? [objectSelector, isOwn ? namespaceSelector : undefined] : [];
  const entry: MatchEntry = withoutEmpty({
    namespaces,
    namespaceSelector: seesUpdates && isOwn ? undefined : namespaceSelector,
    objectSelector: seesUpdates ? undefined : objectSelector,
  });
  const requirements = selectors.flatMap((selector) => requirementsOf(selector ?? {}));
  return {
    match: [entry],
    except: excludedNamespaces?.length ? [{ namespaces: excludedNamespaces }] : [],
    when: [isNamed(object, wanted.name), ...requirements.map((requirement) => meets(object, requirement))],
  };
}

/** A field, or the entries of a list that have this value in this key. Without a value, all of them. */
type LocationPart = string | { readonly key: string; readonly value?: string | number };

const WORD = String.raw`[\w-]+|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const PART = new RegExp(String.raw`\s*(${WORD})\s*(?:\[\s*(${WORD})\s*:\s*(\*|${WORD})\s*\]\s*)?(?:\.(?!\s*$)|$)`, 'y');

const MAX_LENGTH = 1000;

function unquoted(word: string): string {
  return /^["']/.test(word) ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word;
}

/** Reads a path such as `spec.containers[name: *].env[name: "LOG_LEVEL"]`. */
function parseLocation(text: string): LocationPart[] {
  if (text.length > MAX_LENGTH) throw new Untranslatable(`one of its paths has over ${MAX_LENGTH} characters`);
  const parts: LocationPart[] = [];
  PART.lastIndex = 0;
  do {
    const [, name, key, value] = PART.exec(text) ?? [];
    if (name === undefined)
      throw new Untranslatable(`${quote(text)} is not a path like spec.containers[name: *].image`);
    parts.push(unquoted(name));
    if (key === undefined || value === undefined) continue;
    const wanted = /^\d+$/.test(value) ? Number(value) : unquoted(value);
    parts.push({ key: unquoted(key), value: value === '*' ? undefined : wanted });
  } while (PART.lastIndex < text.length);
  return parts;
}

export const MUTATOR_KINDS = ['Assign', 'AssignImage', 'AssignMetadata', 'ModifySet'] as const;

const mutator = z.looseObject({
  kind: z.enum(MUTATOR_KINDS),
  metadata: z.looseObject({ name: z.string() }),
  spec: z.unknown(),
});

const parameters = z.strictObject({
  pathTests: z
    .array(z.strictObject({ subPath: z.string(), condition: z.enum(['MustExist', 'MustNotExist']) }))
    .nullish(),
  assign: z
    .strictObject({
      value: z.unknown().optional(),
      fromMetadata: z.strictObject({ field: z.enum(['name', 'namespace']) }).nullish(),
      externalData: z.unknown().optional(),
    })
    .nullish(),
  assignDomain: z.string().nullish(),
  assignPath: z.string().nullish(),
  assignTag: z.string().nullish(),
  operation: z.enum(['merge', 'prune']).nullish(),
  values: z.strictObject({ fromList: z.array(z.unknown()) }).nullish(),
});

const spec = z.strictObject({ applyTo: applyTo.optional(), match: match.nullish(), location: z.string(), parameters });

type Kind = (typeof MUTATOR_KINDS)[number];
type Parameters = z.infer<typeof parameters>;

/** Whether each prefix of the location, by its length, must exist. */
function testsOf(location: LocationPart[], { pathTests }: Parameters): Map<number, boolean> {
  const tests = new Map<number, boolean>();
  for (const { subPath, condition } of pathTests ?? []) {
    const prefix = parseLocation(subPath);
    if (!jsonEqual(prefix, location.slice(0, prefix.length)))
      throw new Untranslatable(`its subPath ${quote(subPath)} is not a start of its location`);
    if (tests.get(prefix.length) === (condition !== 'MustExist'))
      throw new Untranslatable('its pathTests contradict each other');
    tests.set(prefix.length, condition === 'MustExist');
  }
  return tests;
}

/** @param onlyEdits whether the mutator never adds the entries that its location names */
function follow(
  location: LocationPart[],
  tests: Map<number, boolean>,
  start: Setting,
  onlyEdits: boolean,
): [Segment[], Setting] {
  const [path, when, loops] = [[] as Segment[], [...start.when], [...start.loops]];
  for (const [index, part] of location.entries()) {
    if (typeof part === 'string') path.push(part);
    else {
      const entry = { [part.key]: constant(part.value) };
      const isAwaited = [...tests].some(([length, mustExist]) => mustExist && length > index);
      const leadsToGlob = location.slice(index).some((later) => typeof later !== 'string' && later.value === undefined);
      if (onlyEdits || isAwaited || leadsToGlob) {
        const each = loopOver(termAt(start.object, path), loops);
        loops.push(each);
        path.push({ each });
        if (part.value !== undefined) when.push(hasKeys(each.variable, entry));
      } else path.push({ entry, position: 'last' });
    }
    const mustExist = tests.get(index + 1);
    const isThere = isPresent(termAt(start.object, path));
    if (mustExist !== undefined) when.push(mustExist ? isThere : not(isThere));
  }
  return [path, { ...start, when, loops }];
}

function assignedValue({ assign }: Parameters, object: Term): Term {
  if (assign?.externalData) throw new Untranslatable('it needs an outside provider, and a step does no I/O');
  const field = assign?.fromMetadata?.field;
  if ((field === undefined) === (assign?.value == null))
    throw new Untranslatable('its assign needs just one of value and fromMetadata');
  if (field === undefined) return constant(assign?.value);
  const isOwn = field === 'name' || object.type.name === 'Namespace';
  return isOwn ? orElse(fieldAt(object, ['metadata', field]), constant('')) : cel(STRING)`request.namespace`;
}

/** Gatekeeper refuses these too: the next round would take a part for its neighbour, and the image would grow. */
function checkImageParts({ assignDomain, assignPath, assignTag }: Parameters): void {
  if (assignDomain && !/^([^/]*[.:][^/]*|localhost)$/.test(assignDomain))
    throw new Untranslatable('its assignDomain is not a host like registry.example.com');
  if (!assignDomain && /^[^/]*[.:]|^localhost\b/.test(assignPath ?? ''))
    throw new Untranslatable('its assignPath looks like a domain, and it has no assignDomain');
  if (/[:@]/.test(assignPath ?? '')) throw new Untranslatable('its assignPath holds a tag or a digest');
  if (assignTag && !/^[:@][^/]+$/.test(assignTag))
    throw new Untranslatable('its assignTag is neither a tag like :1.2 nor a digest like @sha256:…');
}

function assignedImage(image: Term, { assignDomain, assignPath, assignTag }: Parameters): Term {
  const domain = cel(STRING)`${image}.find('^([^/]*[.:][^/]*|localhost)/')`;
  const rest = cel(STRING)`${image}.substring(size(${domain}))`;
  const after =
    !assignPath && !assignTag
      ? [rest]
      : [
          assignPath ? constant(assignPath) : cel(STRING)`${rest}.find('^[^:@]*')`,
          assignTag ? constant(assignTag) : cel(STRING)`${rest}.find('[:@].*')`,
        ];
  return { ...concatenation([assignDomain ? constant(`${assignDomain}/`) : domain, ...after]), settles: 'idempotent' };
}

function editsOf(kind: Kind, location: LocationPart[], given: Parameters, start: Setting): Edit[] {
  const tests = testsOf(location, given);
  const isDefault = kind === 'AssignMetadata' || (kind === 'Assign' && tests.get(location.length) === false);
  if (isDefault) tests.delete(location.length);
  const [path, setting] = follow(location, tests, start, kind === 'AssignImage' || given.operation === 'prune');
  const current = termAt(start.object, path);
  const last = location.at(-1);
  if (typeof last === 'object' && (kind !== 'Assign' || last.value === undefined))
    throw new Untranslatable('its location ends in the entries of a list');

  if (kind === 'AssignImage') {
    checkImageParts(given);
    const when = [...setting.when, isPresent(current)];
    return [editIn({ ...setting, when }, path, 'set', assignedImage(current, given))];
  }
  if (kind !== 'ModifySet')
    return [editIn(setting, path, isDefault ? 'default' : 'set', assignedValue(given, start.object))];
  const members = given.values?.fromList ?? [];
  if (given.operation !== 'prune') return addingToSet(setting, path, members.map(constant), current);
  const each = loopOver(current, setting.loops);
  const when = [...setting.when, relation(each.variable, 'in', constant(members))];
  return [editIn({ ...setting, when, loops: [...setting.loops, each] }, [...path, { each }], 'delete')];
}

/** Unlike the entries of a JSON patch, each member is added on its own. */
function addingToSet(setting: Setting, path: Segment[], members: Term[], list: Term): Edit[] {
  if (canMerge(list.type, members)) return adding(setting, path, members, 'last');
  const current = operand(orElse(list, constant([])));
  const wanted = constant(members.map((member) => member.constant?.value));
  const value = cel(wanted.type, PRECEDENCE.sum)`${current} + ${wanted}.filter(m, !(m in ${current}))`;
  return [editIn(setting, path, 'set', { ...value, settles: 'idempotent' })];
}

function variantsOf(kind: Kind, written: unknown): Variant[] {
  const fields = parseStrictly(spec, written);
  const location = parseLocation(fields.location);
  if ((kind === 'AssignMetadata') !== (location[0] === 'metadata') || (kind === 'AssignMetadata') === !!fields.applyTo)
    throw new Untranslatable(
      'Gatekeeper would refuse it: only an AssignMetadata changes metadata, and only it has no applyTo',
    );
  return requestsOf(fields.applyTo, fields.match ?? {}).map(([target, operation]) => {
    const object = rootVariable('object', target.type, 0);
    const seesUpdates = target.apiResource !== 'pods' || kind === 'AssignMetadata';
    const { when, ...entries } = entriesOf(fields.match ?? {}, object, target, seesUpdates);
    const edits = editsOf(kind, location, fields.parameters, { object, when, loops: [], phase: 1 });
    return { target, operation, ...entries, edits };
  });
}

/** In the order in which Gatekeeper runs them: by kind, then by name. It too runs them until nothing changes. */
export function rulesOfMutators(sources: readonly SourceNode[]): Rule[] {
  return sources
    .map((source) => ({ source, ...source.read(mutator) }))
    .map(({ source, kind, metadata: { name }, spec: written }) => ({
      name,
      title: `${kind} ${name} (${source.place})`,
      variants: () => variantsOf(kind, written),
      order: `${kind} ${name}`,
    }))
    .sort((left, right) => Number(left.order > right.order) - Number(left.order < right.order));
}
