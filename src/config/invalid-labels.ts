// Labels, annotation keys and node selectors that a step writes into objects, and that the API server would refuse.
// The options' schemas do not check these, since they also validate what expressions give on each request.
import type * as z from 'zod';
import { PATCH_DIRECTIVE } from '../../mutators/patch/merge.ts';
import type { Step } from '../engine/step.ts';
import { fillTemplate } from '../engine/template.ts';
import { isRecord, own, partsOf, valueAt, type Path } from '../kube/json.ts';
import { structType, typeAt, UNKNOWN_TYPE, type Type } from '../kube/model/types.ts';
import { annotationKey, labelKey, labelValue, UNKNOWN, type Report } from '../kube/schemas.ts';

const LABELS = { key: labelKey, value: labelValue };

const MAPS: Record<string, { key: z.ZodString; value?: z.ZodString }> = {
  'ObjectMeta.labels': LABELS,
  'ObjectMeta.annotations': { key: annotationKey },
  'PodSpec.nodeSelector': LABELS,
};

function checkMapsIn(value: unknown, type: Type, path: Path, report: Report): void {
  if (type === UNKNOWN_TYPE) return;
  for (const [field, part] of partsOf(value)) {
    const rules = own(MAPS, `${type.name}.${field}`);
    if (!rules) checkMapsIn(part, typeAt(type, field), [...path, field], report);
    if (!rules || !isRecord(part)) continue;
    for (const [key, text] of Object.entries(part)) {
      // A map in place of a text is a directive that deletes the entry.
      if (key === PATCH_DIRECTIVE || isRecord(text)) continue;
      const error =
        rules.key.safeParse(key).error ?? (text === UNKNOWN ? undefined : rules.value?.safeParse(text).error);
      if (error?.issues[0]) report([...path, field, key], error.issues[0].message);
    }
  }
}

export function reportInvalidLabels({ mutator, written, tree }: Step, report: Report): void {
  const typed = mutator.optionTypes?.(written);
  if (!typed) return;
  const options = fillTemplate(tree, () => UNKNOWN);
  // Several kinds may share a place.
  const reported = new Set<string>();
  const reportOnce: Report = (path, message) => {
    if (!reported.has(path.join())) report(['options', ...path], message);
    reported.add(path.join());
  };
  for (const [option, type] of typed) {
    // Of a custom kind, only the metadata is known.
    const [path, known] = type === UNKNOWN_TYPE ? [[option, 'metadata'], structType('ObjectMeta')] : [[option], type];
    checkMapsIn(valueAt(options, path), known, path, reportOnce);
  }
}
