// The API server refuses a field of the wrong type before it calls any webhook, so mutators rely on the types. Unknown
// fields pass, and so does null, which the API server reads as absent.
import * as z from 'zod';
import { CUSTOM_KINDS } from '../custom-resources/index.ts';
import { isRecord, type Path } from '../kube/json.ts';
import { BUILT_IN_RESOURCES, builtInResourceOf, groupKindOf, groupVersionOf } from '../kube/kinds.ts';
import { KNOWN_WORKLOADS } from '../kube/model/overlay/workloads.ts';
import { fieldsOf, hasForm, rootTypeOf, structType, typeAt, UNKNOWN_TYPE, type Type } from '../kube/model/types.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quantity } from '../kube/schemas.ts';
import { nearestOf, quote, suggest } from '../kube/text.ts';
import { API_VERSION } from '../steps/schema.ts';
import { examine, type Finding } from '../yaml/findings.ts';

/** These schemas only put into words what is wrong with a value. */
const FORMS: Record<string, z.ZodType> = {
  string: z.string(),
  Time: z.string(),
  boolean: z.boolean(),
  number: z.number(),
  integer: z.int(),
  IntOrString: z.union([z.string(), z.int()]),
  Quantity: quantity,
  list: z.array(z.unknown()),
};

/** Mutators rely on the required fields of these. Any other that is missing is for the API server to refuse, later. */
const RELIED_ON = ['Container', 'EphemeralContainer', 'EnvVar', 'LabelSelectorRequirement', 'Volume', 'VolumeMount'];

function typeFindings(value: unknown, type: Type, path: Path, isNeeded = false): Finding[] {
  if (type === UNKNOWN_TYPE || (value == null && !isNeeded)) return [];
  if (!hasForm(value, type)) {
    const { findings } = examine(FORMS[type.name] ?? z.looseObject({}), value);
    return findings.map((finding) => ({ ...finding, path }));
  }
  const { item } = type;
  if (Array.isArray(value) && item) {
    return value.flatMap((entry, index) => typeFindings(entry, item, [...path, index], !!fieldsOf(item)));
  }
  if (!isRecord(value)) return [];
  const fields = RELIED_ON.includes(type.name) ? [...(fieldsOf(type) ?? [])] : [];
  const needed = fields.filter(([, field]) => field.required).map(([key]) => key);
  // No mutator relies on a volume's source, where published manifests leave blanks for their readers to fill in.
  const present = type.name === 'Volume' ? [] : Object.keys(value);
  return [...new Set([...needed, ...present])].flatMap((key) =>
    typeFindings(value[key], typeAt(type, key), [...path, key], needed.includes(key)),
  );
}

const typed = z.looseObject({ apiVersion: z.string().min(1, 'is empty'), kind: z.string().min(1, 'is empty') });

/** Why kubectl would not take a value for an object. */
export function identityFindings(value: unknown): Finding[] {
  if (isRecord(value)) return examine(typed, value).findings;
  return [{ path: [], message: 'is not a Kubernetes object: a map with apiVersion and kind' }];
}

/** No custom kind can be in these groups. */
const CLOSED_GROUPS = ['', 'apps', 'batch', 'extensions'];

/** The kinds that Patchbay knows, by their groups. */
const KINDS_BY_GROUP = new Map<string, string[]>();
for (const name of [
  ...BUILT_IN_RESOURCES.map(({ kind, group }) => `${kind}.${group}`),
  ...Object.keys(KNOWN_WORKLOADS),
  ...CUSTOM_KINDS.map(({ kind }) => groupKindOf({ apiVersion: API_VERSION, kind })),
]) {
  const [kind = '', ...labels] = name.split('.');
  const group = labels.join('.');
  KINDS_BY_GROUP.set(group, [...new Set([...(KINDS_BY_GROUP.get(group) ?? []), kind])]);
}

/** The remedy, if the object's kind is a known one with a typo in its spelling or its group. No step would see it. */
export function kindTypoOf(object: KubeObject): string | undefined {
  const [{ group }, { kind = '' }] = [groupVersionOf(object), object];
  const known = KINDS_BY_GROUP.get(group) ?? [];
  if (known.includes(kind) || kind === 'List') return undefined;
  const isSame = (other: string): boolean => other.toLowerCase() === kind.toLowerCase();
  const isClosed = CLOSED_GROUPS.includes(group);
  const elsewhere = isClosed && !known.some(isSame) && BUILT_IN_RESOURCES.find((resource) => isSame(resource.kind));
  if (elsewhere) return `${elsewhere.kind} is in ${elsewhere.group || 'the core group, v1'}`;
  // Another project's group may have any number of similar kinds.
  const meant = isClosed || object.apiVersion === API_VERSION ? nearestOf(kind, known) : known.find(isSame);
  return meant && `did you mean "${meant}"?`;
}

function unknownKind(object: KubeObject): Finding[] {
  const { group } = groupVersionOf(object);
  const isAbsent = CLOSED_GROUPS.includes(group) && object.kind !== 'List';
  const remedy = kindTypoOf(object) ?? (isAbsent && suggest(object.kind ?? '', KINDS_BY_GROUP.get(group) ?? []));
  if (!remedy) return [];
  return [{ path: ['kind'], message: `there is no ${quote(object.kind)} in ${object.apiVersion}; ${remedy}` }];
}

/** What the API server could not decode. */
export function shapeFindings(object: KubeObject): Finding[] {
  if (builtInResourceOf(object)) return typeFindings(object, rootTypeOf(object), []);
  return [...unknownKind(object), ...typeFindings(object.metadata, structType('ObjectMeta'), ['metadata'])];
}

/** For a custom kind's template, which its definition may leave unchecked. */
export function podTemplateFindings(template: unknown, path: Path): Finding[] {
  return typeFindings(template, structType('PodTemplateSpec'), path);
}
