// The template that a pod was made from, for as long as its controller still has that very one.
import { controllerOf, keyOfWorkload } from '../kube/controllers.ts';
import { own, valueAt } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';

/** The label that marks the pods of today's template. Empty where the template has never changed. */
type RevisionLabel = readonly [] | readonly [label: string, value: unknown];

function revisionLabelOf(workload: KubeObject): RevisionLabel | undefined {
  const { generation, annotations } = workload.metadata ?? {};
  switch (groupKindOf(workload)) {
    case 'ReplicaSet.apps':
    case 'ReplicationController':
      if (valueAt(workload, ['spec', 'replicas']) === 0) return undefined;
      // A controller makes a new one for each template, but a user edits it.
      return controllerOf(workload) || generation === 1 ? [] : undefined;
    case 'Job.batch':
      return valueAt(workload, ['status', 'active']) ? [] : undefined;
    case 'StatefulSet.apps':
      if (valueAt(workload, ['status', 'observedGeneration']) !== generation) return undefined;
      return ['controller-revision-hash', valueAt(workload, ['status', 'updateRevision'])];
    case 'DaemonSet.apps':
      return ['pod-template-generation', own(annotations, 'deprecated.daemonset.template.generation')];
    default:
      return undefined;
  }
}

export class Templates {
  /** As text, which takes a fraction of the memory. */
  private readonly kept = new Map<string, { readonly revision: RevisionLabel; readonly text: string }>();

  add(workload: KubeObject): void {
    const revision = revisionLabelOf(workload);
    const template = valueAt(workload, ['spec', 'template']) as Pod | undefined;
    if (!revision || !template) return;
    // A DaemonSet's controller sends these two otherwise.
    const rewritten = workload.kind === 'DaemonSet' ? { tolerations: undefined, affinity: undefined } : {};
    const text = JSON.stringify({ ...template, spec: { ...template.spec, ...rewritten } });
    const { namespace, name } = workload.metadata ?? {};
    this.kept.set(keyOfWorkload(namespace, groupKindOf(workload), name), { revision, text });
  }

  of(pod: Pod): KubeObject | undefined {
    const { namespace, generateName, labels } = pod.metadata ?? {};
    const owner = controllerOf(pod);
    // A controller adopts pods that it has not made.
    if (!owner || !generateName?.startsWith(owner.name.slice(0, 40))) return undefined;
    const { revision, text } = this.kept.get(keyOfWorkload(namespace, groupKindOf(owner), owner.name)) ?? {};
    if (!revision || !text) return undefined;
    return revision.length === 0 || own(labels, revision[0]) === revision[1] ? (JSON.parse(text) as Pod) : undefined;
  }
}
