import { ephemeralContainers } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { isRecord, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { Claim, Container, KubeObject, Pod } from '../../src/kube/objects.ts';
import { newContainers } from '../../src/kube/pod.ts';
import { chosenResources, chosenTypes, skipHousekeeping } from '../shared/chosen-resources.ts';
import { warnIfCopy } from '../shared/data-source.ts';
import { removeAt } from '../shared/pointers.ts';
import { addableIn } from './add-containers.ts';
import { followAutomount } from './automount.ts';
import { ContainerEdits } from './container-edits.ts';
import { FILLED_BY_ADMISSION } from './defaulted-fields.ts';
import { mendComputed } from './fragment.ts';
import { merge, mergeIntoEphemeral, type MergeRules } from './merge.ts';
import { keepNodePin } from './node-pin.ts';
import { optionsSchema, parseLike, SECTIONS, type Options } from './options.ts';
import { followRuntimeClass, runtimeClassRead, schedulingIn } from './runtime-class.ts';

/** What admission derives from a pod's field. It refuses stale values, and derives missing ones again after a patch. */
const DERIVED = Object.entries({
  priorityClassName: ['priority', 'preemptionPolicy'],
  runtimeClassName: ['overhead'],
  serviceAccountName: ['serviceAccount'],
});

function wantedIn({ defaults, overrides }: Options, field: string): unknown {
  return valueAt(overrides, ['spec', field]) ?? valueAt(defaults, ['spec', field]);
}

function replaceAdmissionsValues(spec: JsonRecord, options: Options, context: Context<KubeObject, Options>): void {
  const received = context.request.object ?? {};
  for (const field of FILLED_BY_ADMISSION) {
    const wanted = wantedIn(options, field);
    if (wanted === undefined || spec[field] !== valueAt(received, ['spec', field])) continue;
    // On reinvocation, the value that an earlier step chose looks like admission's, and that step has made no edit.
    const isChosen = context.earlierOptions.some((earlier) => wantedIn(earlier, field) === spec[field]);
    if (!isChosen && suppliedByAdmission(received, ['spec', field])) spec[field] = wanted;
  }
}

/** @param before the values of the fields in `DERIVED` before this step */
function dropStaleFields(spec: JsonRecord, before: readonly unknown[], sent: KubeObject): void {
  DERIVED.forEach(([source, derived], index) => {
    if (spec[source] === before[index]) return;
    const original = valueAt(sent, ['spec', source]);
    // Admission would only put it back.
    if (spec[source] === undefined && suppliedByAdmission(sent, ['spec', source])) spec[source] = original;
    for (const field of derived) spec[field] = spec[source] === original ? valueAt(sent, ['spec', field]) : undefined;
  });
}

function apply(
  object: KubeObject,
  options: Options,
  context: Context<KubeObject, Options>,
  isPod: boolean,
  edits: ContainerEdits,
): void {
  const ephemeral = context.request.subResource && newContainers(object as Pod, context.oldObject as Pod);
  const metadataOnly = isPod && context.oldObject !== undefined;
  for (const { segments } of ephemeral ? [] : (options.remove ?? [])) {
    if (!metadataOnly || segments[0] === 'metadata') removeAt(object, segments, context.budget);
  }
  for (const section of SECTIONS) {
    const wanted = options[section];
    if (!wanted) continue;
    const rules: MergeRules = {
      override: section === 'overrides',
      onlyAbsentLists: section === 'defaults' && options.lists === 'ifAbsent',
      isPod,
      addContainers: options.addContainers,
      edits,
      budget: context.budget,
      wildcardFor(container, path) {
        const entry = valueAt(context.optionsFor(container as unknown as Container)[section], path);
        return isRecord(entry) ? entry : {};
      },
    };
    if (ephemeral) mergeIntoEphemeral(ephemeral, wanted, rules);
    else merge(object, metadataOnly ? { metadata: wanted.metadata ?? {} } : wanted, rules);
  }
}

export default defineMutator({
  name: 'patch',
  handles: [
    ...chosenResources,
    {
      ...ephemeralContainers,
      onlyIf: [
        { anyOf: ['containerTypes'], includes: ['ephemeral'] },
        { anyOf: ['apiResources'], includes: ['pods'], orUnset: true },
      ],
    },
  ],
  reads: [runtimeClassRead],
  options: optionsSchema,
  mendComputed,
  optionTypes: (written) => chosenTypes(written).flatMap((type) => SECTIONS.map((section) => [section, type] as const)),
  shortcuts: { parseLike, readsAnyField: true, injectsOnlyWith: 'addContainers' },
  injectedContainers: (options) =>
    options.addContainers ? SECTIONS.flatMap((section) => addableIn(valueAt(options[section], ['spec']))) : [],

  mutate(object, options, context) {
    skipHousekeeping(context);
    const { request } = context;
    const isPod = request.resource.resource === 'pods' && !request.resource.group;
    const spec = !context.oldObject && isRecord(object.spec) ? object.spec : undefined;
    const before = DERIVED.map(([source]) => spec?.[source]);
    const className = spec?.storageClassName;
    const refusedToken = spec?.automountServiceAccountToken === false;

    const edits = new ContainerEdits(isPod ? (object as Pod) : undefined, options.containerTypes, context);
    apply(object, options, context, isPod, edits);
    // An entry that is removed and then set again moves to the end of its list, and stays put only from then on.
    if (options.remove && (options.defaults ?? options.overrides)) apply(object, options, context, isPod, edits);
    edits.fit();

    if (spec) replaceAdmissionsValues(spec, options, context);
    if (spec && object.kind === 'PersistentVolumeClaim' && spec.storageClassName !== className) {
      warnIfCopy(object as Claim, 'leave claims with a data source out of match', context);
    }
    if (!spec || !isPod) return;
    keepNodePin(object as Pod, (message) => context.warn(message));
    dropStaleFields(spec, before, request.object ?? {});
    followRuntimeClass(object as Pod, context, () => {
      const [defaults, overrides] = [schedulingIn(options.defaults), schedulingIn(options.overrides)];
      apply(object, { ...options, remove: undefined, defaults, overrides }, context, isPod, edits);
    });
    if (refusedToken !== (spec.automountServiceAccountToken === false)) {
      followAutomount(object as Pod, request.object as Pod);
    }
  },
});
