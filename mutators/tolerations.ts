import * as z from 'zod';
import { podCreation, podUpdate, type Handle, type OptionTest } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import { suppliedByAdmission } from '../src/kube/authorship.ts';
import { own } from '../src/kube/json.ts';
import { hasManagedFields } from '../src/kube/managed-fields.ts';
import { availabilityOf, versionRequirementsIn } from '../src/kube/model/availability.ts';
import { withFreeText } from '../src/kube/model/embedded.ts';
import { structType, typeAt } from '../src/kube/model/types.ts';
import { isExtendedResource } from '../src/kube/names.ts';
import { isDaemonSetPod } from '../src/kube/node-affinity.ts';
import type { Pod } from '../src/kube/objects.ts';
import { runningContainers } from '../src/kube/pod.ts';
import { parseQuantity } from '../src/kube/quantity.ts';
import { listSome, quote } from '../src/kube/text.ts';
import {
  coversToleration,
  DEFAULT_TOLERATION_SECONDS,
  isComparison,
  matchesNoExecute,
  noExecuteToleration,
  NOT_READY,
  secondsOf,
  UNREACHABLE,
  type Toleration,
} from '../src/kube/toleration.ts';
import { ASK_ADMINISTRATOR, isFieldFromAdmission } from './shared/authorship.ts';
import { parseTolerations, toleration, TOLERATION_ANNOTATIONS } from './shared/tolerations.ts';

const NODE_FAILURES = [
  { key: NOT_READY, option: 'notReadySeconds' },
  { key: UNREACHABLE, option: 'unreachableSeconds' },
] as const;

const seconds = z.int().min(0).optional();

const options = z.strictObject({
  add: z.array(toleration).default([]).describe('Tolerations for every pod that has none as broad.'),
  notReadySeconds: seconds.describe('How long a pod stays on a node that is not ready, in place of the built-in 300.'),
  unreachableSeconds: seconds.describe('How long a pod stays on an unreachable node, in place of the built-in 300.'),
  allowed: z
    .array(toleration)
    .min(1, {
      error:
        "is ambiguous when empty; leave it out to allow every toleration, or allow none of the pod's own with " +
        `[{key: ${NOT_READY}, operator: Exists, effect: NoExecute, tolerationSeconds: ${DEFAULT_TOLERATION_SECONDS}}]`,
    })
    .optional()
    .describe("Each of a pod's tolerations must be covered by one of these."),
  namespaceAnnotation: z
    .boolean()
    .default(true)
    .describe("Let PodTolerationRestriction's two namespace annotations replace `add` and `allowed`."),
});

type Options = z.output<typeof options>;

const TOLERATIONS = typeAt(structType('PodSpec'), 'tolerations');

/** Finds an operator that the API server lacks. It would refuse every pod, and say nothing of the annotation. */
function tooNew(tolerations: Toleration[], { kubeVersion }: Context<Pod>): string | undefined {
  if (!tolerations.some(isComparison)) return undefined;
  const requirements = [...versionRequirementsIn(tolerations, TOLERATIONS, [])];
  const absent = requirements.find((requirement) => availabilityOf(requirement, kubeVersion) === 'absent');
  return absent && `entry ${Number(absent.path[0]) + 1} has no valid operator for Kubernetes ${kubeVersion}`;
}

function annotated(option: 'add' | 'allowed', options: Options, context: Context<Pod>): Toleration[] | undefined {
  const { name, schema } = TOLERATION_ANNOTATIONS[option];
  const annotation = options.namespaceAnnotation ? own(context.namespace.metadata.annotations, name) : undefined;
  if (annotation === undefined) return undefined;
  context.budget.spend(4 * annotation.length);
  const parsed = parseTolerations(annotation, schema);
  const problem = parsed.problem ?? (option === 'add' ? tooNew(parsed.tolerations, context) : undefined);
  if (parsed.problem === undefined && !problem) return parsed.tolerations;
  return context.deny(
    `the annotation ${name} of namespace ${quote(context.namespaceName)} is malformed: ${problem}; ask the ` +
      'namespace\'s administrator to write it like [{"key": "pool", "value": "apps", "effect": "NoSchedule"}]',
  );
}

function looksBuiltIn(key: string, entry: Toleration | undefined): boolean {
  return entry?.key === key && entry.operator === 'Exists' && entry.tolerationSeconds === DEFAULT_TOLERATION_SECONDS;
}

/**
 * Whether DefaultTolerationSeconds supplied the pod's 300 s for this taint. managedFields tells only whether the client
 * sent any toleration. If it did, the first is the client's, and the plugin's stand where it appends them: as a pair,
 * not-ready first, or alone at the end.
 */
function cameFromPlugin(key: string, received: Pod): boolean {
  if (suppliedByAdmission(received, ['spec', 'tolerations'])) return true;
  if (!hasManagedFields(received)) return false;
  const list = received.spec.tolerations ?? [];
  const pair = list.findIndex((entry, i) => looksBuiltIn(NOT_READY, entry) && looksBuiltIn(UNREACHABLE, list[i + 1]));
  return pair < 0 ? list.length > 1 && looksBuiltIn(key, list.at(-1)) : pair > 0;
}

/** The place of the plugin's toleration for this taint, or -1. It adds one only where there is no other. */
function builtInIndex(key: string, list: Toleration[], received: Pod): number {
  const [only, ...others] = list.filter((entry) => matchesNoExecute(key, entry));
  return only && others.length === 0 && looksBuiltIn(key, only) && cameFromPlugin(key, received)
    ? list.indexOf(only)
    : -1;
}

/** The taints that it tolerates, much as `kubectl taint` spells them: `key=value:effect`. */
function taintsOf({ key, operator, value, effect }: Toleration): string {
  const comparison = !operator || operator === 'Equal' ? '=' : ` ${operator} `;
  return `${key || '*'}${operator === 'Exists' ? '' : comparison + (value ?? '')}${effect ? `:${effect}` : ''}`;
}

function showToleration(toleration: Toleration): string {
  const seconds = secondsOf(toleration);
  return quote(taintsOf(toleration)) + (seconds === Infinity ? '' : ` for ${seconds}s`);
}

/** The tolerations that this request adds or prolongs. */
function newTolerations(pod: Pod, oldPod: Pod | undefined): Toleration[] {
  const list = pod.spec.tolerations ?? [];
  if (!oldPod) return list;
  const longest = new Map<string, number>();
  for (const entry of oldPod.spec.tolerations ?? []) {
    const taints = taintsOf(entry);
    longest.set(taints, Math.max(secondsOf(entry), longest.get(taints) ?? -Infinity));
  }
  return list.filter((entry) => secondsOf(entry) > (longest.get(taintsOf(entry)) ?? -Infinity));
}

function notCoveredBy(allowed: readonly Toleration[], list: Toleration[]): Toleration[] {
  return list.filter((entry) => !allowed.some((wide) => coversToleration(wide, entry)));
}

/**
 * Leaves out what ExtendedResourceToleration adds for each extended resource that a pod requests. A request of 0 does not
 * tie the pod to the nodes that have the resource, and could name any taint. So it counts only if the client sent no
 * tolerations, and not for a key whose values the step limits.
 */
function notForExtendedResources(
  refused: Toleration[],
  pod: Pod,
  permitted: readonly Toleration[],
  { request, oldObject }: Context<Pod>,
): Toleration[] {
  if (refused.length === 0) return refused;
  // The plugin runs on updates too, and NoSchedule means nothing to a pod that has its node.
  const trustsZero = !!oldObject?.spec.nodeName || isFieldFromAdmission(request, ['spec', 'tolerations']);
  const limited = new Set(permitted.map(({ key }) => key));
  const requested = new Set<string>();
  for (const { resources } of runningContainers(pod)) {
    for (const [name, amount] of Object.entries({ ...resources?.limits, ...resources?.requests })) {
      if (isExtendedResource(name) && (parseQuantity(amount) || (trustsZero && !limited.has(name))))
        requested.add(name);
    }
  }
  return refused.filter(({ key = '', effect }) => effect !== 'NoSchedule' || !requested.has(key));
}

const mayRestrict: OptionTest[] = [{ anyOf: ['namespaceAnnotation'], orUnset: true }, { anyOf: ['allowed'] }];

/** The two tolerations that every pod gets are always allowed, so a pod with no others needs no validating call. */
const hasOwnTolerations =
  `object.spec.?tolerations.orValue([]).exists(t, !(t.?key.orValue('') in ['${NOT_READY}', '${UNREACHABLE}']) || ` +
  `t.?tolerationSeconds.orValue(${DEFAULT_TOLERATION_SECONDS + 1}) > ${DEFAULT_TOLERATION_SECONDS})`;

/** `managedFields` has one owner for the whole list, so in a list that the client began, only known additions show. */
function notWritten(
  refused: Toleration[],
  pod: Pod,
  additions: readonly Toleration[],
  context: Context<Pod>,
): Toleration[] {
  if (context.oldObject) return [];
  if (isFieldFromAdmission(context.request, ['spec', 'tolerations'])) return refused;
  const added = new Set(additions.map(showToleration));
  const isOfDaemonSet = isDaemonSetPod(pod);
  return refused.filter(
    (toleration) =>
      added.has(showToleration(toleration)) || (isOfDaemonSet && toleration.key?.startsWith('node.kubernetes.io/')),
  );
}

export default defineMutator({
  name: 'tolerations',
  handles: [
    { ...podCreation, phase: 'mutate' },
    ...mayRestrict.flatMap((test): Handle<Pod>[] => [
      { ...podCreation, phase: 'validate', onlyIf: [test], validateIf: hasOwnTolerations },
      {
        ...podUpdate,
        phase: 'validate',
        onlyIf: [test],
        callIf: 'object.spec.?tolerations.orValue([]) != oldObject.spec.?tolerations.orValue([])',
      },
    ]),
  ],
  needs: ['namespace'],
  options,
  optionTypes: () => [['add', TOLERATIONS]],
  mendComputed: (value, [, ...path]) => withFreeText(value, ['tolerations', ...path]),

  mutate(pod, options, context) {
    const additions = annotated('add', options, context) ?? options.add;
    const { spec } = pod;
    for (const { key, option } of NODE_FAILURES) {
      const addition = additions.find((entry) => matchesNoExecute(key, entry));
      const wanted = options[option];
      if (!addition && wanted === undefined) continue;
      const list = spec.tolerations ?? [];
      const index = builtInIndex(key, list, context.request.object as Pod);
      const builtIn = list[index];
      if (addition) {
        // Only the first toleration that matches a taint counts, so the plugin's would hide the added one.
        if (builtIn && !looksBuiltIn(key, addition)) list.splice(index, 1);
      } else if (builtIn) {
        builtIn.tolerationSeconds = wanted;
      } else if (wanted !== undefined && !list.some((entry) => matchesNoExecute(key, entry))) {
        (spec.tolerations ??= []).push(noExecuteToleration(key, wanted));
      }
    }
    for (const addition of additions) {
      if (!spec.tolerations?.some((entry) => coversToleration(entry, addition)))
        (spec.tolerations ??= []).push(addition);
    }
  },

  validate(pod, options, context) {
    const automatic = NODE_FAILURES.map(({ key, option }) =>
      noExecuteToleration(key, Math.max(DEFAULT_TOLERATION_SECONDS, options[option] ?? 0)),
    );
    const chosen = notCoveredBy(automatic, newTolerations(pod, context.oldObject));
    if (chosen.length === 0) return;
    const allowed = annotated('allowed', options, context) ?? options.allowed ?? [];
    // As in PodTolerationRestriction, an empty annotation allows everything.
    if (allowed.length === 0) return;
    const granted = annotated('add', options, context) ? [] : options.add;
    context.budget.spend((allowed.length + granted.length) * chosen.length);
    const permitted = [...allowed, ...granted];
    const refused = notForExtendedResources(notCoveredBy(permitted, chosen), pod, permitted, context);
    if (refused.length === 0) return;
    const foreign = notWritten(refused, pod, annotated('add', options, context) ?? [], context);
    const remedy =
      foreign.length === refused.length ? ASK_ADMINISTRATOR : 'remove or narrow it, or ask for an exception';
    const origin =
      foreign.length > 0 ? ` (admission or the pod's controller added ${listSome(foreign.map(showToleration))})` : '';
    context.deny(
      `spec.tolerations has ${listSome(refused.map(showToleration))}, but namespace ${quote(context.namespaceName)} ` +
        `allows only ${listSome(allowed.map(showToleration))}; ${remedy}${origin}`,
    );
  },
});
