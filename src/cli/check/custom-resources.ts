// `check` for NamespaceConfigs and StepExceptions.
import { CUSTOM_KINDS, customKindOf, whyIdle } from '../../custom-resources/index.ts';
import { compileObject, listOfKind, settingsOf, tooManyMessage, type CustomKind } from '../../custom-resources/kind.ts';
import type { Config, VersionedField } from '../../engine/config.ts';
import { loadCel } from '../../engine/expression.ts';
import type { Step } from '../../engine/step.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { quote } from '../../kube/text.ts';
import type { Manifest } from '../../simulate/manifests.ts';
import { ObjectReader } from '../../simulate/object-reader.ts';
import { requirementsOfOptions } from '../../steps/requirements.ts';
import { API_VERSION } from '../../steps/schema.ts';
import { problemsIn, type Finding } from '../../yaml/findings.ts';
import type { Problem } from '../../yaml/input-error.ts';
import { isPatchbayDocument } from '../../yaml/read.ts';

interface Checked {
  /** How many of the manifests are of the two kinds. */
  readonly count: number;
  readonly errors: Problem[];
  readonly warnings: Problem[];
  /** Of each object apart, since their paths may be the same. */
  readonly versionedFields: VersionedField[][];
}

/** A typo in `kind` or `apiVersion`, with which the object must not pass for somebody else's object. */
function kindFindings(object: KubeObject): Finding[] {
  const { kind = '' } = object;
  const names = CUSTOM_KINDS.map((custom) => custom.kind);
  if (names.includes(kind)) {
    const isOurs = isPatchbayDocument(object) || !object.apiVersion?.includes('/');
    return isOurs ? [{ path: ['apiVersion'], message: `a ${kind} is in ${API_VERSION}` }] : [];
  }
  if (!isPatchbayDocument(object) || kind === 'Config' || kind === 'Test') return [];
  return [{ path: ['kind'], message: `Patchbay has no ${quote(kind)}; write ${names.join(' or ')}` }];
}

function versionedFieldsOf(steps: readonly Step[], { document, path }: Manifest): VersionedField[] {
  return steps
    .flatMap((step, index) => requirementsOfOptions(step, [...path, 'spec', 'steps', index, 'options']))
    .map((field) => ({ ...field, place: document.problemAt(field.path, '') }));
}

function isPastLimit(kind: CustomKind, { metadata }: KubeObject, applied: ObjectReader): boolean {
  if (!metadata?.namespace || !kind.maxPerNamespace) return false;
  const surplus = applied.list(listOfKind(kind, metadata.namespace)).slice(kind.maxPerNamespace);
  return surplus.some((other) => other.metadata?.name === metadata.name);
}

/** Other objects are ignored. Without a config, a tenant may use any mutator that only adds. */
export async function checkCustomResources(manifests: readonly Manifest[], config?: Config): Promise<Checked> {
  await loadCel();
  const custom = manifests.map(({ object }) => object).filter(customKindOf);
  const checked: Checked = { count: custom.length, errors: [], warnings: [], versionedFields: [] };
  const applied = new ObjectReader(custom);
  for (const manifest of manifests) {
    const { object, document, path } = manifest;
    const kind = customKindOf(object);
    const { compiled, findings } = kind
      ? compileObject(kind, object, config && settingsOf(kind, config))
      : { findings: kindFindings(object) };
    checked.errors.push(...problemsIn(document, findings, path));
    if (findings.length > 0 || !kind) continue;
    checked.errors.push(...manifest.problems);
    const idle = isPastLimit(kind, object, applied)
      ? tooManyMessage(kind)
      : config && whyIdle(kind, object, config)?.message;
    if (idle) checked.warnings.push(document.problemAt(path, `this ${object.kind} has no effect: ${idle}`));
    checked.versionedFields.push(versionedFieldsOf(kind.stepsOf?.(compiled) ?? [], manifest));
  }
  return checked;
}
