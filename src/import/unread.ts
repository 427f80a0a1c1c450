// The documents that no importer has read. Those that mutate are named one by one, and fail the command.
import { isRecord, own, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { listSome } from '../kube/text.ts';
import { leftOutLine, type Imported } from './inventory.ts';
import type { SourceNode } from './source.ts';
import { isOtherWebhook } from './webhooks.ts';

function entriesAt(object: JsonRecord, ...path: Path): unknown[] {
  const list = valueAt(object, path);
  return Array.isArray(list) ? list : [];
}

const always = (): boolean => true;
const saysMutating = (object: JsonRecord): boolean => valueAt(object, ['spec', 'mutating']) === true;
const hasMutateRule = (object: JsonRecord): boolean =>
  entriesAt(object, 'spec', 'rules').some((rule) => Object.keys(valueAt(rule, ['mutate']) ?? {}).length > 0);

/** Whether an object changes others at admission. By kind alone where the name is unmistakable, to catch a wrong apiVersion too. */
const MUTATES: Record<string, (object: JsonRecord) => boolean> = {
  MutatingAdmissionPolicy: always,
  MutatingAdmissionPolicyBinding: always,
  MutatingPolicy: always,
  NamespacedMutatingPolicy: always,
  MutatingWebhookConfiguration: (object) => entriesAt(object, 'webhooks').some(isOtherWebhook),
  ClusterPolicy: hasMutateRule,
  Policy: hasMutateRule,
  Assign: always,
  AssignImage: always,
  AssignMetadata: always,
  ModifySet: always,
  'AdmissionPolicy.policies.kubewarden.io': saysMutating,
  'ClusterAdmissionPolicy.policies.kubewarden.io': saysMutating,
  'JsPolicy.policy.jspolicy.com': (object) => valueAt(object, ['spec', 'type']) === 'Mutating',
  'ModRule.api.kubemod.io': (object) => valueAt(object, ['spec', 'type']) === 'Patch',
  'PodDefault.kubeflow.org': always,
  'PodPreset.settings.k8s.io': always,
  'SidecarSet.apps.kruise.io': always,
};

function mutates(value: unknown): boolean {
  // A reference to a policy has its kind too, but no content.
  if (!isRecord(value) || typeof value.kind !== 'string' || !(value.spec ?? value.webhooks)) return false;
  const groupKind = typeof value.apiVersion === 'string' ? groupKindOf(value) : '';
  return (own(MUTATES, groupKind) ?? own(MUTATES, value.kind))?.(value) ?? false;
}

/** Tools that hand policies out to clusters keep them inside objects of their own. */
function mutatingPathsIn(value: unknown, path: Path = []): Path[] {
  if (mutates(value)) return [path];
  const parts = Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => (typeof part === 'object' ? mutatingPathsIn(part, [...path, key]) : []));
}

function failureAt(document: SourceNode, path: Path): string {
  const source = document.at(...path);
  const reason =
    path.length > 0
      ? 'it stands inside another document; import it by itself'
      : source.kind === 'MutatingWebhookConfiguration'
        ? 'only the service that it calls knows what it changes; keep it, or write steps by hand'
        : 'it mutates, and import does not read this kind with this apiVersion; keep it, or write a step by hand';
  return leftOutLine(source.title, reason);
}

export function unreadAmong(documents: readonly SourceNode[]): Pick<Imported, 'failures' | 'leftOut'> {
  const failures: string[] = [];
  const kindsByFile = new Map<string, Set<string>>();
  for (const source of documents) {
    const paths = mutatingPathsIn(source.value);
    for (const path of paths) failures.push(failureAt(source, path));
    if (paths.length > 0) continue;
    const kinds = kindsByFile.get(source.file) ?? new Set();
    kindsByFile.set(source.file, kinds.add(source.kind || `the document at ${source.place}`));
  }
  return {
    failures,
    leftOut: [...kindsByFile].map(([file, kinds]) => `Passed over in ${file}: ${listSome([...kinds])}.`),
  };
}
