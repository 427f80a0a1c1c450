import { ephemeralContainers } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { ACCOUNT_READ } from '../../src/engine/service-account.ts';
import { LIMIT_RANGES_READ } from '../../src/engine/zero-requests.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { isRecord, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { Claim, Container, KubeObject, Pod } from '../../src/kube/objects.ts';
import { DERIVED_POD_FIELDS, newContainers } from '../../src/kube/pod.ts';
import { choosing, chosenResources, chosenTypes, selectorReads, skipHousekeeping } from '../shared/chosen-resources.ts';
import { classForClaim, sourceReads, warnIfOtherDriver } from '../shared/data-source.ts';
import { configMapRead } from '../shared/env-from.ts';
import { hidingInjected } from '../shared/other-webhooks.ts';
import { removeAt } from '../shared/pointers.ts';
import { editRunningPod } from '../shared/running-pod.ts';
import { ContainerEdits } from './container-edits.ts';
import { dropStaleFields, followRuntimeClass, keepNodePin, runtimeClassRead, schedulingIn } from './derived-fields.ts';
import { mendComputed } from './fragment.ts';
import { addableIn, merge, mergeIntoEphemeral, type MergeRules } from './merge.ts';
import {
  FILLED_BY_ADMISSION,
  idleListKeys,
  optionsSchema,
  parseLike,
  reaching,
  SECTIONS,
  type Options,
} from './options.ts';

function wantedIn({ defaults, overrides }: Options, field: string): unknown {
  return valueAt(overrides, ['spec', field]) ?? valueAt(defaults, ['spec', field]);
}

function replaceAdmissionDefaults(spec: JsonRecord, options: Options, context: Context<KubeObject, Options>): void {
  const received = context.request.object ?? {};
  for (const field of FILLED_BY_ADMISSION) {
    const wanted = wantedIn(options, field);
    if (wanted === undefined || spec[field] !== valueAt(received, ['spec', field])) continue;
    // On reinvocation, the value that an earlier step chose looks like admission's, and that step has made no edit.
    const isChosen = context.earlierOptions.some((earlier) => wantedIn(earlier, field) === spec[field]);
    if (!isChosen && suppliedByAdmission(received, ['spec', field])) spec[field] = wanted;
  }
}

/** A default class gives way to that of a clone's or a restored claim's source. An override stands. */
function followDataSource(claim: Claim, present: string | undefined, options: Options, context: Context): void {
  const wanted = claim.spec.storageClassName;
  const isDefault = wanted && valueAt(options.overrides, ['spec', 'storageClassName']) === undefined;
  if (isDefault) claim.spec.storageClassName = classForClaim(claim, { present, wanted }, context);
  else warnIfOtherDriver(claim, context);
}

/** An expression that stands for a container, or for a part of the object that holds one. */
const COMPUTES_CONTAINERS = String.raw`^"|"(spec|template|jobTemplate)":"|[cC]ontainers":(\[(.*\},)?)?"\$\{\{`;
const ADDS_VARIABLES = ['[cC]ontainers', String.raw`\benv\b`].map((word) => ({
  anyOf: ['defaults'],
  matches: `${word}|${COMPUTES_CONTAINERS}`,
}));
const ADJUSTS = { anyOf: ['adjust'], orUnset: true };
const SETS_CLASS = [
  { anyOf: ['apiResources'], includes: ['persistentvolumeclaims'] },
  { anyOf: [...SECTIONS, 'remove'], matches: 'storageClassName|\\$\\{\\{' },
];

function apply(
  object: KubeObject,
  options: Options,
  context: Context<KubeObject, Options>,
  edits: ContainerEdits,
  metadataOnly: boolean,
): void {
  const isPod = edits.pod !== undefined;
  const ephemeral = context.request.subResource && newContainers(object as Pod, context.oldObject as Pod);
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
      adjusts: options.adjust,
      listKeys: options.listKeys,
      addContainers: options.addContainers,
      addEntries: options.addEntries,
      reorders: !!options.reorder,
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

const applyAll: typeof apply = (object, options, ...rest) => {
  apply(object, options, ...rest);
  // An entry that is removed and then set again moves to the end of its list, and stays put only from then on.
  if (options.remove && (options.defaults ?? options.overrides)) apply(object, options, ...rest);
};

export default defineMutator({
  name: 'patch',
  handles: [
    ...chosenResources,
    {
      ...ephemeralContainers,
      onlyIf: [{ anyOf: ['containerTypes'], includes: ['ephemeral'] }, choosing('pods')],
    },
  ],
  reads: [
    { ...runtimeClassRead, onlyIf: [...(runtimeClassRead.onlyIf ?? []), ADJUSTS] },
    { ...LIMIT_RANGES_READ, onlyIf: [{ anyOf: ['addContainers'] }, ADJUSTS] },
    { ...configMapRead, onlyIf: [...ADDS_VARIABLES, ADJUSTS] },
    ...sourceReads.map((read) => ({ ...read, onlyIf: SETS_CLASS, platformOnly: true })),
    ...selectorReads({ anyOf: ['overrides', 'remove'], matches: reaching('metadata', 'labels') }),
    {
      ...ACCOUNT_READ,
      onlyIf: [
        choosing('pods'),
        { anyOf: [...SECTIONS, 'remove'], matches: reaching('spec', 'serviceAccountName') },
        ADJUSTS,
      ],
      platformOnly: true,
    },
  ],
  options: optionsSchema,
  mendComputed,
  checkWarnings: idleListKeys,
  optionTypes: (written) => chosenTypes(written).flatMap((type) => SECTIONS.map((section) => [section, type] as const)),
  shortcuts: {
    parseLike,
    readsAnyField: true,
    injectsOnlyWith: 'addContainers',
    editsAsWritten: ({ adjust }) => !adjust,
  },
  injectedContainers: (options) =>
    options.addContainers ? SECTIONS.flatMap((section) => addableIn(valueAt(options[section], ['spec']))) : [],

  mutate(object, options, context) {
    skipHousekeeping(context);
    const { request } = context;
    const isPod = request.resource.resource === 'pods' && !request.resource.group;
    const spec = !context.oldObject && isRecord(object.spec) ? object.spec : undefined;
    const before = DERIVED_POD_FIELDS.map(([source]) => spec?.[source]);
    const className = spec?.storageClassName;

    const edits = new ContainerEdits(isPod ? (object as Pod) : undefined, options.containerTypes, context);
    const isRunningPod = isPod && context.oldObject !== undefined;
    const applyFragments = (): void => applyAll(object, options, context, edits, isRunningPod);
    if (options.skipInjected) hidingInjected(object, context, applyFragments);
    else applyFragments();
    edits.fit(options.adjust);
    if (isRunningPod && options.runningPods && !request.subResource) {
      const edit = (copy: Pod): void => {
        const ofCopy = new ContainerEdits(copy, options.containerTypes, context);
        applyAll(copy, { ...options, adjust: false }, context, ofCopy, false);
      };
      editRunningPod(object as Pod, context.oldObject as Pod, edit, context.budget);
    }

    if (spec) replaceAdmissionDefaults(spec, options, context);
    if (spec && object.kind === 'PersistentVolumeClaim' && spec.storageClassName !== className)
      followDataSource(object as Claim, className as string | undefined, options, context);
    if (!spec || !isPod) return;
    keepNodePin(object as Pod, context);
    dropStaleFields(spec, before, request.object ?? {});
    if (!options.adjust) return;
    followRuntimeClass(object as Pod, context, () => {
      const [defaults, overrides] = [schedulingIn(options.defaults), schedulingIn(options.overrides)];
      apply(object, { ...options, remove: undefined, defaults, overrides }, context, edits, false);
    });
  },
});
