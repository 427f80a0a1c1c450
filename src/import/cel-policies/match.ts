// A CEL policy's `matchConstraints`, and its binding's `matchResources`, as the requests that steps take.
import * as z from 'zod';
import { BUILT_IN_RESOURCES, formatApiResource, parseApiResource } from '../../kube/kinds.ts';
import { requirementsOf, type LabelSelector, type Requirement } from '../../kube/label-selector.ts';
import { labelSelector } from '../../kube/schemas.ts';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { OPERATIONS, type Operation } from '../rules/steps.ts';
import { versionsOf } from '../rules/target.ts';
import { Untranslatable } from '../rules/term.ts';
import { listsOrWildcard, texts, withoutEmpty } from '../source.ts';
import { wellKnownKindsIn } from '../well-known-kinds.ts';
import { celText, type NamedExpression } from './expressions.ts';

const rule = z.strictObject({
  apiGroups: texts,
  apiVersions: texts,
  resources: texts,
  resourceNames: texts,
  operations: z.array(z.enum(['*', 'CREATE', 'UPDATE', 'DELETE', 'CONNECT'])).nullish(),
  scope: z.enum(['*', 'Namespaced', 'Cluster']).nullish(),
});

export const matchResources = z.strictObject({
  resourceRules: z.array(rule).nullish(),
  excludeResourceRules: z.array(rule).nullish(),
  namespaceSelector: labelSelector.nullish(),
  objectSelector: labelSelector.nullish(),
  matchPolicy: z.enum(['Equivalent', 'Exact']).nullish(),
});

type Rule = z.infer<typeof rule>;
type MatchResources = z.infer<typeof matchResources>;

interface Resource {
  readonly group: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Those that are served, if that is known. */
  readonly versions?: readonly string[];
}

/** The requests that one step takes. */
export interface Requests {
  readonly apiResources: string[];
  readonly operations: string[];
  readonly ephemeralContainers: boolean;
  readonly match: object | undefined;
  readonly except: object | undefined;
  /** For what `match` cannot say. */
  readonly conditions: readonly NamedExpression[];
  /** The resources that the old engine converts to the policy's version before it runs. */
  readonly converted: readonly string[];
}

const EPHEMERAL = 'pods/ephemeralcontainers';

const BUILT_IN: readonly Resource[] = BUILT_IN_RESOURCES.map((known) => ({
  ...known,
  plural: known.resource,
  versions: versionsOf(known),
}));

function fromKind({ apiResource, ...kind }: CustomKind): Resource {
  return { ...kind, plural: parseApiResource(apiResource).resource };
}

function apiResourceOf({ group, plural }: Resource): string {
  return formatApiResource({ group, resource: plural });
}

/** @param isNamespaced whether the rule is known to take only namespaced resources */
function resourcesOf({ apiGroups, resources }: Rule, given: readonly Resource[], isNamespaced: boolean): Resource[] {
  // Kubernetes has served nothing under `extensions` since 1.22.
  const groups = (apiGroups ?? []).filter((group) => group !== 'extensions');
  const known = [...groups.flatMap(wellKnownKindsIn).map(fromKind), ...given];
  return (groups.length > 0 ? (resources ?? []) : []).flatMap((written) => {
    if (written.includes('/') && written !== EPHEMERAL)
      throw new Untranslatable(`it matches the subresource ${quote(written)}`);
    const [plural = ''] = written.split('/');
    if (plural === '*' && groups.some((group) => !given.some((one) => one.group === group)))
      throw new Untranslatable('it matches resources by a wildcard, and a step has to name its resources');
    const found = known.filter((one) => listsOrWildcard(groups, one.group) && listsOrWildcard([plural], one.plural));
    // A rule's groups and resources need not all go together. A step for a pair that does not exist is never called.
    const others = groups
      .filter(
        (group) => group.includes('.') && !(found.length > 0 ? known : BUILT_IN).some((one) => one.group === group),
      )
      .map((group) => ({ group, plural, namespaced: true }));
    if (found.length > 0 || (others.length > 0 && isNamespaced)) return [...found, ...others];
    throw new Untranslatable(
      `nothing tells the ${others.length > 0 ? 'scope' : 'API group'} of ${quote(plural)}; add its CRD to the input, or give --kubeconfig`,
    );
  });
}

/** One kind of request. */
interface MatchTarget {
  readonly resource: Resource;
  readonly operation: Operation;
  readonly isEphemeral?: boolean;
}

function takes(one: Rule, { resource, operation, isEphemeral }: MatchTarget): boolean {
  const { group, plural, namespaced, versions } = resource;
  const spellings = isEphemeral ? [EPHEMERAL, '*/ephemeralcontainers'] : [plural, '*'];
  return (
    listsOrWildcard(one.operations, operation) &&
    listsOrWildcard(one.apiGroups, group) &&
    [...spellings, `${plural}/*`, '*/*'].some((spelling) => one.resources?.includes(spelling)) &&
    listsOrWildcard([one.scope ?? '*'], namespaced ? 'Namespaced' : 'Cluster') &&
    (versions ?? one.apiVersions ?? []).some((version) => listsOrWildcard(one.apiVersions, version))
  );
}

/** Which of a kind of request match. `names` and `versions` are absent where any will do. */
interface Narrowing {
  names?: string[];
  excludedNames: string[];
  versions?: string[];
  isConverted: boolean;
}

function both(left: string[] | undefined, right: string[]): string[] {
  return [...new Set(right)].filter((one) => left?.includes(one) ?? true);
}

/** Undefined if none matches. A binding without rules takes all that its policy does. */
function narrowingOf(target: MatchTarget, constraints: readonly MatchResources[]): Narrowing | undefined {
  const narrowing: Narrowing = { excludedNames: [], isConverted: false };
  const lacksVersions = (rules: readonly Rule[]): boolean => {
    const listed = rules.flatMap(({ apiVersions }) => apiVersions ?? []);
    return !(target.resource.versions ?? ['*']).every((version) => listsOrWildcard(listed, version));
  };
  for (const { resourceRules, excludeResourceRules, matchPolicy } of constraints) {
    for (const one of excludeResourceRules?.filter((excluding) => takes(excluding, target)) ?? []) {
      if (matchPolicy === 'Exact' && lacksVersions([one]))
        throw new Untranslatable(`it excludes only some versions of ${apiResourceOf(target.resource)}`);
      if (!one.resourceNames?.length) return undefined;
      narrowing.excludedNames.push(...one.resourceNames);
    }
    if (!resourceRules?.length) continue;
    const rules = resourceRules.filter((one) => takes(one, target));
    if (rules.length === 0) return undefined;
    if (rules.every(({ resourceNames }) => resourceNames?.length))
      narrowing.names = both(
        narrowing.names,
        rules.flatMap(({ resourceNames }) => resourceNames!),
      );
    if (!lacksVersions(rules)) continue;
    if (matchPolicy === 'Exact')
      narrowing.versions = both(
        narrowing.versions,
        rules.flatMap(({ apiVersions }) => apiVersions!),
      );
    else narrowing.isConverted ||= !!target.resource.versions;
  }
  const pattern = [...(narrowing.names ?? []), ...narrowing.excludedNames].find((name) => name.includes('*'));
  if (pattern) throw new Untranslatable(`it matches the name ${quote(pattern)}, which a step would take for a glob`);
  return narrowing.names?.length === 0 ? undefined : narrowing;
}

function joinedSelector(selectors: readonly (LabelSelector | null | undefined)[]): LabelSelector | undefined {
  const given = selectors.flatMap((selector) => (selector && requirementsOf(selector).length > 0 ? selector : []));
  return given.length > 1 ? { matchExpressions: given.flatMap(requirementsOf) } : given[0] && withoutEmpty(given[0]);
}

function requirementInCel({ key, operator, values = [] }: Requirement): string {
  const label = `object.metadata.?labels[?${celText(key)}]`;
  const holds = operator.endsWith('In')
    ? `${label}.optMap(value, value in ${celText(values)}).orValue(false)`
    : `${label}.hasValue()`;
  return operator.includes('Not') ? `!${holds}` : holds;
}

/**
 * The requests that all of the constraints match, divided into as few steps as can say that. Throws an `Untranslatable`.
 *
 * @param constraints the policy's first, and then its binding's
 * @param namespace that of a namespaced policy, which takes only requests there
 */
export function requestsOf(
  constraints: readonly MatchResources[],
  customKinds: readonly CustomKind[],
  namespace?: string,
): Requests[] {
  const known = [...BUILT_IN, ...customKinds.map(fromKind)];
  const writes = ({ operations }: Rule): boolean =>
    OPERATIONS.some((operation) => listsOrWildcard(operations, operation));
  const [first = [], ...others] = constraints.map(({ resourceRules }) => resourceRules?.filter(writes) ?? []);
  // A binding may name the resources of a policy that matches all of them.
  const naming =
    (first.some(({ resources }) => listsOrWildcard(resources, '*')) && others.find(({ length }) => length > 0)) ||
    first;
  const resources = new Map(
    naming
      .flatMap((one) => resourcesOf(one, known, namespace !== undefined || one.scope === 'Namespaced'))
      .map((one) => [apiResourceOf(one), one]),
  );
  const namespaceSelector = joinedSelector(constraints.map((one) => one.namespaceSelector));
  const objectSelector = joinedSelector(constraints.map((one) => one.objectSelector));

  const steps = new Map<string, Requests>();
  for (const [apiResource, resource] of resources) {
    if (namespace !== undefined && !resource.namespaced) continue;
    const narrowings = OPERATIONS.flatMap((operation) => {
      const narrowing = narrowingOf({ resource, operation }, constraints);
      return narrowing ? [{ operation, narrowing, text: JSON.stringify(narrowing) }] : [];
    });
    if (narrowings.length > 0 && !resource.namespaced && apiResource !== 'namespaces')
      throw new Untranslatable(`${apiResource} are cluster-scoped, so no namespace label can opt them in`);
    const ephemeral =
      apiResource === 'pods' && narrowingOf({ resource, operation: 'UPDATE', isEphemeral: true }, constraints);
    if (ephemeral && !narrowings.some(({ text }) => text === JSON.stringify(ephemeral)))
      throw new Untranslatable(`it matches ${EPHEMERAL} of other pods than it matches otherwise`);

    for (const [text, { narrowing }] of new Map(narrowings.map((one) => [one.text, one]))) {
      const { names, excludedNames, versions, isConverted } = narrowing;
      const operations = narrowings.filter((one) => one.text === text).map(({ operation }) => operation);
      const conditions = versions
        ? [{ name: 'version', expression: `request.resource.version in ${celText(versions)}` }]
        : [];
      // A step also takes the update that removes a Namespace's label, and a policy does not.
      if (apiResource === 'namespaces' && namespaceSelector && operations.includes('UPDATE'))
        conditions.push({
          name: 'namespaceSelector',
          expression: requirementsOf(namespaceSelector).map(requirementInCel).join(' && '),
        });
      const match = withoutEmpty({ namespaces: namespace && [namespace], namespaceSelector, names, objectSelector });
      const fields = {
        operations,
        conditions,
        match: Object.keys(match).length > 0 ? match : undefined,
        except: excludedNames.length > 0 ? { names: excludedNames } : undefined,
      };
      const step = steps.get(JSON.stringify(fields));
      steps.set(JSON.stringify(fields), {
        ...fields,
        apiResources: [...(step?.apiResources ?? []), apiResource],
        ephemeralContainers: !!step?.ephemeralContainers || text === JSON.stringify(ephemeral),
        converted: [...(step?.converted ?? []), ...(isConverted ? [apiResource] : [])],
      });
    }
  }
  if (steps.size === 0)
    throw new Untranslatable('it matches no request to create or update a kind and version that Kubernetes serves');
  return [...steps.values()];
}
