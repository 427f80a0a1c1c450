// A HorizontalPodAutoscaler works out utilization from the requests of all of a pod's containers, native sidecars
// included. If one has none, it stops scaling, and says so only in its own status.
import type { Step } from '../engine/step.ts';
import { isRecord, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { QOS_RESOURCES } from '../kube/pod.ts';
import { quote } from '../kube/text.ts';

/** A string on the way is an expression, which may give anything. */
function mayHave(written: unknown, path: Path): boolean {
  if (typeof written === 'string' || path.length === 0) return written != null;
  return mayHave(valueAt(written, path.slice(0, 1)), path.slice(1));
}

function entriesAt(written: unknown, path: Path): JsonRecord[] {
  return [valueAt(written, path)].flat().filter(isRecord);
}

/** The API server copies a limit to a missing request. */
function mayRequest(container: JsonRecord, resource: string): boolean {
  return ['requests', 'limits'].some((side) => mayHave(container, ['resources', side, resource]));
}

function fills({ mutator, written, mode, enforceIn }: Step, container: JsonRecord, resource: string): boolean {
  if (mode === 'audit' && !enforceIn) return false;
  if (mutator.name === 'resources')
    return ['requests', 'limits', 'min', 'max'].some((option) => mayHave(written, [option, resource]));
  if (mutator.name !== 'patch') return false;
  const types = valueAt(written, ['containerTypes']);
  const names = Array.isArray(types) && !types.includes('sidecar') ? [container.name] : [container.name, '*'];
  return ['defaults', 'overrides']
    .flatMap((section) =>
      ['containers', 'initContainers'].flatMap((list) => entriesAt(written, [section, 'spec', list])),
    )
    .some((entry) => names.includes(entry.name) && mayRequest(entry, resource));
}

export function* missingRequests({ mutator, written, isModule }: Step, steps: readonly Step[]): Generator<string> {
  if (mutator.name !== 'sidecar' || isModule) return;
  const native = entriesAt(written, ['initContainers']).filter(({ restartPolicy }) => restartPolicy === 'Always');
  for (const container of [...native, ...entriesAt(written, ['containers'])]) {
    const missing = QOS_RESOURCES.filter(
      (resource) => !mayRequest(container, resource) && !steps.some((step) => fills(step, container, resource)),
    ).join(' or ');
    if (!missing) continue;
    yield (
      `container ${quote(container.name)} has no ${missing} request, so a HorizontalPodAutoscaler on ${missing} utilization ` +
      'stops scaling the pods that get it, unless a LimitRange fills that in; add resources.requests, or a resources step'
    );
  }
}
