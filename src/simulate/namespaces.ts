import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quote } from '../kube/text.ts';
import { InputError } from '../yaml/input-error.ts';
import { readManifests, type Manifest } from './manifests.ts';

function whyNotNamespace({ object }: Manifest): string | undefined {
  if (groupKindOf(object) !== 'Namespace') return `is a ${quote(object.kind)}; a namespace file holds only Namespaces`;
  return object.metadata?.name ? undefined : 'metadata.name: is missing; give the Namespace a name';
}

/** Reads Namespace manifests, or Lists of them, as `kubectl get namespaces -o yaml` prints. Throws an `InputError`. */
export async function readNamespaceFile(file: string): Promise<KubeObject[]> {
  const { manifests, problems } = await readManifests([file]);
  for (const manifest of manifests) {
    const reason = whyNotNamespace(manifest);
    problems.push(...manifest.problems);
    if (reason) problems.push(manifest.document.problemAt(manifest.path, reason));
  }
  if (problems.length > 0) throw new InputError(problems);
  return manifests.map(({ object }) => object);
}
