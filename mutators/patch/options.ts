// A step's options, and the parts of an object that they may not reach.
import * as z from 'zod';
import { isRecord, own, parsePointer, valueAt, type Path, type Pointer } from '../../src/kube/json.ts';
import { BUILT_IN_WORKLOADS, type Workload } from '../../src/kube/model/overlay/workloads.ts';
import { typeAt, typeOfResource, type Type } from '../../src/kube/model/types.ts';
import { DESPITE_UNKNOWNS } from '../../src/kube/schemas.ts';
import { NOT_READY, UNREACHABLE } from '../../src/kube/toleration.ts';
import { chosenResourceOptions } from '../shared/chosen-resources.ts';
import { containerTypes } from '../shared/containers.ts';
import { isIndex, pointersOverlap, pointerText } from '../shared/pointers.ts';
import { fragment, isAlike } from './fragment.ts';
import { checkFields, liftUnchecked, refuseKey } from './known-fields.ts';
import { CONTAINER_LISTS } from './merge.ts';

/** Fields of `spec` that admission fills in when the client leaves them out. */
export const FILLED_BY_ADMISSION = ['priorityClassName', 'serviceAccountName', 'ingressClassName', 'storageClassName'];

/**
 * The fields for which a default could never apply, since the API server has filled them in before any webhook runs. It
 * follows only the parts that every object has: in any other, such as a probe, a default may bring the whole part.
 */
function defaultedFieldsAt(value: unknown, type: Type, path: Path): Path[] {
  if (Array.isArray(value))
    return value.flatMap((entry, at) => defaultedFieldsAt(entry, typeAt(type, at), [...path, at]));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, field]) => {
    const filled = type.defaults?.find(([name]) => name === key)?.[1];
    if (filled !== undefined && !isRecord(filled)) return [[...path, key]];
    const isAlwaysThere = filled !== undefined || key === 'spec' || CONTAINER_LISTS.includes(key);
    return isAlwaysThere ? defaultedFieldsAt(field, typeAt(type, key), [...path, key]) : [];
  });
}

/** Where a part of a pod has one of the two tolerations that DefaultTolerationSeconds gives to every pod. */
function automaticTolerationsIn(fragment: unknown): Path[] {
  const tolerations = valueAt(fragment, ['spec', 'tolerations']);
  return (Array.isArray(tolerations) ? tolerations : []).flatMap((entry, index) => {
    const { key, effect } = isRecord(entry) ? entry : {};
    const isAutomatic = effect === 'NoExecute' && (key === NOT_READY || key === UNREACHABLE);
    return isAutomatic ? [['spec', 'tolerations', index]] : [];
  });
}

/** A pattern for the JSON of a fragment or a list of pointers that names this field, or has an expression that may. */
export function reaching(section: string, field: string): string {
  return String.raw`"${field}":|"/${section}/${field}|^"|"${section}":"|^\[.*\$\{\{`;
}

function workloadNamed(resource: string): Workload | undefined {
  return Object.values(BUILT_IN_WORKLOADS).find(({ apiResource }) => apiResource === resource);
}

export function podTemplatePathOf(resource: string): readonly string[] | undefined {
  return workloadNamed(resource)?.templates[0];
}

interface Guarded {
  readonly pointer: Pointer;
  readonly remedy: string;
}

/** A workload's selector and templates. Changing these makes later updates fail, or starts an unintended rollout. */
function guardedPartsOf(resource: string, podTemplate: boolean): Guarded[] {
  const workload = workloadNamed(resource);
  if (!workload) return [];
  const [template = []] = workload.templates;
  // A Deployment whose ReplicaSet has another template than its own creates ReplicaSets without end.
  const problem = workload.renewedBy === 'deletion' ? 'patch their pods instead' : undefined;
  const remedies = [
    [[...template.slice(0, -1), 'selector'], 'patch their pods instead'],
    [template, podTemplate ? problem : `patch their pods instead${problem ? '' : ', or set podTemplate: true'}`],
    [workload.claimTemplates, 'patch their persistentvolumeclaims instead'],
  ] as const;
  return remedies.flatMap(([path, remedy]) =>
    path && remedy ? { pointer: parsePointer(`/${path.join('/')}`), remedy } : [],
  );
}

export const SECTIONS = ['overrides', 'defaults'] as const;

const IDENTITY = ['/apiVersion', '/kind', '/status']
  .concat(['name', 'namespace', 'uid', 'resourceVersion', 'managedFields'].map((field) => `/metadata/${field}`))
  .map(parsePointer);

const removal = pointerText
  .refine((text) => !isIndex(text.slice(text.lastIndexOf('/') + 1)) && !text.endsWith('/-'), {
    error: 'ends in a position, so each pass would remove another entry; name the entry, as in /spec/volumes/cache',
  })
  .transform(parsePointer);

const listPointer = pointerText.refine((text) => !CONTAINER_LISTS.some((list) => text.endsWith(`/${list}`)), {
  error: 'is a list of containers, which always go by name',
});

const fields = z.strictObject({
  ...chosenResourceOptions,
  defaults: fragment.optional().describe('A part of the object, whose values are set where the object has none.'),
  overrides: fragment.optional().describe("A part of the object, whose values replace the object's."),
  remove: z.array(removal).optional().describe('JSON Pointers of fields to remove, before the rest is applied.'),
  lists: z
    .enum(['merge', 'ifAbsent'])
    .default('merge')
    .describe("Whether a list in `defaults` is merged into the object's, or used only where the object has none."),
  listKeys: z
    .record(listPointer, z.array(z.string().min(1, 'is empty; name a field of the entries')))
    .optional()
    .describe(
      'For the list at each JSON Pointer, the fields that tell its entries apart. With `[]`, only equal entries are one.',
    ),
  containerTypes: containerTypes.optional().describe('The types of container that `name: "*"` stands for.'),
  addContainers: z
    .enum(['first', 'last'])
    .optional()
    .describe('Where a named container with an image is added, if the object lacks it. By default it is not.'),
  addEntries: z
    .enum(['first', 'last'])
    .optional()
    .describe('Where a new entry of a list with keys goes, other than a container. By default it goes last.'),
  reorder: z
    .boolean()
    .optional()
    .describe('Whether the variables and init containers that the step names go first, if it changes one of them.'),
  podTemplate: z.boolean().default(false).describe("Whether the step may change a workload's pod template."),
  runningPods: z
    .boolean()
    .default(false)
    .describe("Whether an UPDATE of a pod gets the step's images, tolerations, scheduling gates and deadline too."),
  skipInjected: z
    .boolean()
    .default(false)
    .describe('Whether the step leaves alone the containers and volumes that other webhooks have added to a new pod.'),
  adjust: z
    .boolean()
    .default(true)
    .describe(
      'With `false`, an edit gives way only where the API server would refuse the object, and brings no others.',
    ),
});

export type Options = z.infer<typeof fields>;

/** Where the options set or remove this field or something in it. */
function pathTouching(options: Options, { segments }: Pointer): Path | undefined {
  // A pointer that has been refused, or that is an expression, has not been parsed.
  const removals = Array.isArray(options.remove) ? options.remove : [];
  const index = removals.findIndex((entry) => isRecord(entry) && pointersOverlap(entry.segments, segments));
  if (index >= 0) return ['remove', index];
  const section = SECTIONS.find((name) => valueAt(options[name], segments) !== undefined);
  return section && [section, ...segments];
}

/** A string is an expression, which may give anything. */
function mayHaveList(value: unknown, [segment, ...rest]: readonly string[]): boolean {
  if (typeof value === 'string') return value.includes('${{');
  if (segment === undefined) return Array.isArray(value);
  if (Array.isArray(value)) return segment === '*' && value.some((entry) => mayHaveList(entry, rest));
  return isRecord(value) && mayHaveList(own(value, segment), rest);
}

export function idleListKeys(written: unknown): string[] {
  const listKeys = valueAt(written, ['listKeys']);
  return Object.keys(isRecord(listKeys) ? listKeys : {})
    .filter(
      (pointer) => !SECTIONS.some((name) => mayHaveList(valueAt(written, [name]), parsePointer(pointer).segments)),
    )
    .map(
      (pointer) =>
        `listKeys has ${pointer}, which is no list in defaults or overrides; write * for the entries of a list on the way`,
    );
}

function withUncheckedLifted(options: Options): Options {
  for (const section of SECTIONS) {
    const lifted = options.apiResources.map(typeOfResource).reduce(liftUnchecked, options[section]);
    if (lifted !== options[section]) options = { ...options, [section]: lifted };
  }
  return options;
}

function checkPaths(written: Options, context: z.RefinementCtx): void {
  const { apiResources, operations } = written;
  for (const section of SECTIONS) {
    if (isRecord(written[section])) checkFields(written[section], apiResources.map(typeOfResource), [section], context);
  }
  const options = withUncheckedLifted(written);
  const refuse = (path: Path | undefined, message: string): void => path && refuseKey(path, message, context);
  for (const pointer of IDENTITY) {
    refuse(pathTouching(options, pointer), `${pointer.text} is not for a webhook to change; leave it out`);
  }
  for (const resource of apiResources) {
    for (const { pointer, remedy } of guardedPartsOf(resource, options.podTemplate !== false)) {
      refuse(pathTouching(options, pointer), `would change ${pointer.text} of ${resource}; ${remedy}`);
    }
    for (const path of defaultedFieldsAt(options.defaults, typeOfResource(resource), [])) {
      refuse(
        ['defaults', ...path],
        `would never apply, since the API server fills this in on ${resource} before any webhook runs; ` +
          "move it to overrides, with a match.when that tests for the API server's value if others should stay",
      );
    }
  }
  for (const path of apiResources.includes('pods') ? automaticTolerationsIn(options.defaults) : []) {
    refuse(
      ['defaults', ...path],
      'would never apply, since every pod has this toleration; use the tolerations mutator',
    );
  }
  if (options.lists === 'ifAbsent' && options.overrides && !options.defaults) {
    refuse(['lists'], 'concerns only defaults; an override always applies');
  }
  if (options.runningPods === true && !(apiResources.includes('pods') && operations.includes('UPDATE'))) {
    refuse(['runningPods'], 'concerns only updates of pods; add UPDATE to operations');
  }
  if (apiResources.some((resource) => resource !== 'pods')) return;
  if (!operations.includes('CREATE') && options.runningPods === false) {
    refuse(
      pathTouching(options, parsePointer('/spec')),
      'is patched only when the pod is created; add CREATE to operations',
    );
  }
}

export const optionsSchema = fields.superRefine(checkPaths, DESPITE_UNKNOWNS).transform(withUncheckedLifted);

/** Only the two fragments can read `container`. */
export function parseLike(filled: unknown, parsed: Options): Options | undefined {
  const { defaults, overrides } = filled as Options;
  const isValid = parsed.apiResources
    .map(typeOfResource)
    .every((type) => isAlike(defaults, parsed.defaults, type) && isAlike(overrides, parsed.overrides, type));
  return isValid ? { ...parsed, defaults, overrides } : undefined;
}
