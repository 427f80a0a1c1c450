import { podCreation, podUpdate, type Handle, type OptionTest } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { recordedNames } from '../../src/engine/record.ts';
import { jsonEqual, own, setOwn } from '../../src/kube/json.ts';
import { withFreeText } from '../../src/kube/model/embedded.ts';
import {
  intersectTerms,
  isDaemonSetPod,
  REQUIRED_TERMS,
  requiredTermsOf,
  setRequiredTerms,
} from '../../src/kube/node-affinity.ts';
import type { KubeObject, Pod, PodSpec, StringMap } from '../../src/kube/objects.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { ASK_ADMINISTRATOR, isFieldFromAdmission } from '../shared/authorship.ts';
import { entryForNamespace } from '../shared/by-namespace.ts';
import { missingRequirements, showRequirements } from './affinity.ts';
import { contradictionsOf, removeContradicting } from './contradictions.ts';
import { NODE_SELECTOR_ANNOTATION, optionsSchema, parseNodeSelector, type Options } from './options.ts';

interface DaemonSet extends KubeObject {
  spec?: { template?: { spec?: PodSpec } };
}

/** What a step acts on: a pod, or a DaemonSet's pod template. */
type Subject = Pod | DaemonSet;

function isDaemonSet({ request }: Context<Subject>): boolean {
  return request.resource.resource === 'daemonsets';
}

function podSpecOf(object: Subject | undefined, context: Context<Subject>): PodSpec | undefined {
  return isDaemonSet(context) ? (object as DaemonSet | undefined)?.spec?.template?.spec : (object as Pod)?.spec;
}

/** A stored DaemonSet gets the selector only from an update that replaces its pods anyway. */
function bringsNewPods(context: Context<Subject>): boolean {
  const [now, before] = [context.request.object, context.oldObject] as (DaemonSet | undefined)[];
  return !before || (isDaemonSet(context) && !jsonEqual(now?.spec?.template, before.spec?.template));
}

function fieldOf(context: Context<Subject>, field = 'nodeSelector'): string {
  return isDaemonSet(context) ? `spec.template.spec.${field}` : `spec.${field}`;
}

function showPairs(pairs: [string, string][]): string {
  return listSome(pairs.map(([key, value]) => quote(`${key}=${value}`)));
}

/** `managedFields` has one owner for the whole selector, so a pair that was added to the client's cannot be told. */
function remedyFor(context: Context<Subject>, ifWritten: string): string {
  const isForeign = isFieldFromAdmission(context.request, fieldOf(context).split('.'));
  return isForeign ? `admission set it, so ${ASK_ADMINISTRATOR}` : ifWritten;
}

function describeConflict(
  pairs: [string, string][],
  required: StringMap,
  context: Context<Subject>,
): string | undefined {
  const conflicts = pairs.filter(([key, value]) => (own(required, key) ?? value) !== value);
  if (conflicts.length === 0) return undefined;
  const keys = new Set(conflicts.map(([key]) => key));
  const wanted = Object.entries(required).filter(([key]) => keys.has(key));
  return (
    `${fieldOf(context)} has ${showPairs(conflicts)}, which conflicts with ${showPairs(wanted)} of namespace ` +
    `${quote(context.namespaceName)}; ${remedyFor(context, "remove it, or use the namespace's value")}`
  );
}

function describeUnlisted(
  pairs: [string, string][],
  required: StringMap,
  options: Options,
  context: Context<Subject>,
): string | undefined {
  const { allowedByNamespace, allowedKeys } = options;
  const allowed = entryForNamespace(allowedByNamespace, context.namespaceName) ?? {};
  const listed = Object.entries(allowed);
  // As in PodNodeSelector, an empty list allows everything.
  if (listed.length === 0) return undefined;
  const unlisted = pairs.filter(([key, value]) => own(allowed, key) !== value && !allowedKeys.includes(key));
  if (unlisted.length === 0) return undefined;
  const choices = [...listed, ...allowedKeys.map((key): [string, string] => [key, '*'])];
  const remedy = unlisted.some(([key]) => own(required, key) !== undefined)
    ? "the namespace's own selector is not on that list, so ask its administrator to correct one of the two"
    : remedyFor(context, 'remove it, or ask for an exception');
  return (
    `${fieldOf(context)} has ${showPairs(unlisted)}, but namespace ${quote(context.namespaceName)} allows only ` +
    `${showPairs(choices)}; ${remedy}`
  );
}

/** All that is wrong with these pairs, so that one correction is enough. */
function problemsWith(
  pairs: [string, string][],
  required: StringMap,
  options: Options,
  context: Context<Subject>,
): string[] {
  const others = pairs.filter(([key, value]) => (own(required, key) ?? value) === value);
  return [
    describeConflict(pairs, required, context) ?? [],
    describeUnlisted(others, required, options, context) ?? [],
  ].flat();
}

/** A gated pod from before the step need not gain what it requires, but may not turn to the nodes which that rules out. */
function describeContradictions(
  spec: PodSpec,
  selector: StringMap,
  { affinity }: Options,
  context: Context<Subject>,
): string[] {
  const found = contradictionsOf(spec, selector, affinity);
  const stored = found.length > 0 && !bringsNewPods(context) && podSpecOf(context.oldObject, context);
  const known = new Set(stored ? contradictionsOf(stored, selector, affinity).map(({ key }) => key) : []);
  const contradiction = found.find(({ key }) => !known.has(key));
  if (!contradiction) return [];
  const { field, asked, required } = contradiction;
  return [
    `no node can fit: ${fieldOf(context, field)} asks for ${showRequirements(asked)}, which conflicts with ` +
      `${showRequirements(required)} of namespace ${quote(context.namespaceName)}; choose other nodes, or ask for an exception`,
  ];
}

function namespaceSelector(options: Options, context: Context<Subject>): StringMap {
  const annotation = options.namespaceAnnotation
    ? own(context.namespace.metadata.annotations, NODE_SELECTOR_ANNOTATION)
    : undefined;
  if (annotation === undefined) {
    return entryForNamespace(options.byNamespace, context.namespaceName) ?? options.default ?? {};
  }
  context.budget.spend(4 * annotation.length);
  const parsed = parseNodeSelector(annotation);
  if (parsed.problem === undefined) return parsed.selector;
  return context.deny(
    `the annotation ${NODE_SELECTOR_ANNOTATION} of namespace ${quote(context.namespaceName)} is malformed: ` +
      `${parsed.problem}; ask the namespace's administrator to write it like pool=apps,disk=ssd`,
  );
}

/** A computed `daemonSets` registers the step for DaemonSets, and may still come out false. */
function isWanted({ daemonSets }: Options, context: Context<Subject>): boolean {
  return daemonSets || !isDaemonSet(context);
}

/** The pairs that this request brings. Those that the stored object has are never denied. */
function newPairs(spec: PodSpec, context: Context<Subject>): [string, string][] {
  const stored = podSpecOf(context.oldObject, context)?.nodeSelector;
  return Object.entries(spec.nodeSelector ?? {}).filter(([key, value]) => own(stored, key) !== value);
}

function missingPairs(spec: PodSpec, required: StringMap): [string, string][] {
  return Object.entries(required).filter(([key]) => own(spec.nodeSelector, key) === undefined);
}

/** A DaemonSet's template keeps what the step once required, which its manifest lacks and so cannot take back. */
function dropFormerPlacement(
  spec: PodSpec,
  required: StringMap,
  { affinity }: Options,
  context: Context<Subject>,
): void {
  const { oldObject } = context;
  const stored = oldObject && recordedNames(oldObject).length > 0 && podSpecOf(oldObject, context);
  const removed = stored ? removeContradicting(spec, stored, required, affinity) : [];
  if (removed.length > 0)
    context.warn(
      `its pods leave ${showRequirements(removed)}, which namespace ${quote(context.namespaceName)} no longer allows`,
    );
}

function addAffinity(
  object: Subject,
  spec: PodSpec,
  { affinity, daemonSets }: Options,
  context: Context<Subject>,
): void {
  const missing = missingRequirements(spec, affinity);
  if (missing.length === 0) return;
  setRequiredTerms(spec, intersectTerms(requiredTermsOf(spec), [{ matchExpressions: missing }]));
  if (!daemonSets && isDaemonSetPod(object)) {
    // The pin replaces the template's terms, so with `daemonSets` even a narrowed DaemonSet's pod comes without ours.
    context.warn(
      `this DaemonSet's pod stays Pending if its node does not meet ${showRequirements(missing)}; remove daemonSets: false`,
    );
  }
}

function requireAffinity(spec: PodSpec, { affinity }: Options, context: Context<Subject>): void {
  const missing = missingRequirements(spec, affinity);
  if (missing.length === 0) return;
  context.deny(
    `${fieldOf(context, 'affinity')} lacks ${showRequirements(missing)} in a required node affinity term, which ` +
      `namespace ${quote(context.namespaceName)} requires; another webhook may have removed it`,
  );
}

/** A condition sees neither the namespace nor the options, so only a step that enforces nothing needs no call. */
const mayRestrict: OptionTest[] = [
  { anyOf: ['namespaceAnnotation'], orUnset: true },
  { anyOf: ['default', 'byNamespace', 'allowedByNamespace', 'affinity'] },
];
const daemonSetsWanted: OptionTest = { anyOf: ['daemonSets'], orUnset: true };
const CHANGES_PLACEMENT = ['nodeSelector', 'affinity']
  .map((field) => `object.spec.?${field}.orValue({}) != oldObject.spec.?${field}.orValue({})`)
  .join(' || ');

const handles: Handle<Subject>[] = [
  { ...podCreation, phase: 'mutate' },
  ...mayRestrict.flatMap((test): Handle<Subject>[] => {
    const daemonSets = { resources: ['daemonsets.apps'], onlyIf: [daemonSetsWanted, test] };
    return [
      { ...podCreation, phase: 'validate', onlyIf: [test] },
      // A pod with a scheduling gate may add keys and requirements.
      { ...podUpdate, phase: 'validate', onlyIf: [test], callIf: CHANGES_PLACEMENT },
      { ...daemonSets, operations: ['CREATE'] },
      { ...daemonSets, operations: ['UPDATE'], callIf: 'object.spec.template != oldObject.spec.template' },
    ];
  }),
];

export default defineMutator({
  name: 'node-selector',
  handles,
  needs: ['namespace'],
  options: optionsSchema,
  seesDaemonSetAsPod: true,

  mendComputed(value, [option, ...path]) {
    if (option === 'default') return withFreeText(value, ['nodeSelector', ...path]);
    if (option === 'affinity') return withFreeText(value, [...REQUIRED_TERMS, 0, 'matchExpressions', ...path]);
    const isByNamespace = option === 'byNamespace' || option === 'allowedByNamespace';
    return isByNamespace && path.length > 0 ? withFreeText(value, ['nodeSelector', ...path.slice(1)]) : value;
  },

  mutate(object, options, context) {
    const spec = podSpecOf(object, context);
    if (!spec || !isWanted(options, context) || !bringsNewPods(context)) return;
    const required = namespaceSelector(options, context);
    dropFormerPlacement(spec, required, options, context);
    const pairs = newPairs(spec, context);
    if (describeConflict(pairs, required, context))
      context.deny(problemsWith(pairs, required, options, context).join('; '));
    const oldConflict =
      context.oldObject && describeConflict(Object.entries(spec.nodeSelector ?? {}), required, context);
    if (oldConflict) context.warn(`its new pods will be denied: ${oldConflict}`);

    const missing = missingPairs(spec, required);
    for (const [key, value] of missing) setOwn((spec.nodeSelector ??= {}), key, value);
    if (missing.length > 0 && isDaemonSetPod(object)) {
      context.warn(
        `this DaemonSet's pod stays Pending if its node lacks ${showPairs(missing)}; add that to the DaemonSet's ` +
          (options.daemonSets ? 'nodeSelector, or restart its rollout' : 'nodeSelector, or remove daemonSets: false'),
      );
    }
    addAffinity(object, spec, options, context);
  },

  validate(object, options, context) {
    const spec = podSpecOf(object, context);
    if (!spec || !isWanted(options, context)) return;
    const pairs = newPairs(spec, context);
    const mustBeComplete = bringsNewPods(context);
    const storedTerms = requiredTermsOf(podSpecOf(context.oldObject, context));
    if (mustBeComplete) requireAffinity(spec, options, context);
    else if (pairs.length === 0 && jsonEqual(requiredTermsOf(spec), storedTerms)) return;
    const required = namespaceSelector(options, context);
    const problems = [
      ...problemsWith(pairs, required, options, context),
      ...describeContradictions(spec, required, options, context),
    ];
    const missing = missingPairs(spec, required);
    if (mustBeComplete && missing.length > 0) {
      problems.push(
        `${fieldOf(context)} lacks ${showPairs(missing)}, which namespace ${quote(context.namespaceName)} requires; ` +
          'another webhook may have removed it',
      );
    }
    if (problems.length > 0) context.deny(problems.join('; '));
  },
});
