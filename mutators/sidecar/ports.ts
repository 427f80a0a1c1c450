// The ports of injected containers. All containers of a pod share one network namespace.
import type { V1ContainerPort } from '@kubernetes/client-node';
import { original } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { containerNamed } from '../shared/containers.ts';
import type { Options } from './options.ts';

function socketOf({ containerPort, protocol = 'TCP' }: V1ContainerPort): string {
  return `${containerPort}/${protocol}`;
}

/**
 * Why one of the `missing` containers and one of the pod's could not both listen. Two containers run at the same time
 * only if the one that starts first keeps running.
 *
 * @param position where the step's go among the init containers
 */
export function portProblem(
  missing: readonly Container[],
  pod: Pod,
  position: number,
  { containers, injected, native }: Options,
): string | undefined {
  const initCount = original(pod).spec.initContainers?.length ?? 0;
  for (const ours of missing) {
    if (!ours.ports) continue;
    const sockets = new Set(ours.ports.map(socketOf));
    const isSidecar = containers.includes(ours);
    const start = isSidecar && !native ? initCount : position;
    for (const [index, other] of runningContainers(pod).entries()) {
      const overlaps = index < start ? other.restartPolicy === 'Always' : isSidecar || ours.restartPolicy === 'Always';
      const taken = overlaps && other.ports?.map(socketOf).find((socket) => sockets.has(socket));
      if (taken && !containerNamed(injected, other.name))
        return `containers ${quote(ours.name)} and ${quote(other.name)} both use port ${taken}, and only one could listen on it`;
    }
  }
  return undefined;
}

/** Leaves out a `hostPort` that is taken, and warns of a port name that is. */
export function fitPorts(container: Container, others: readonly Container[], context: Context<Pod>): void {
  const both = (other: Container): string => `containers ${quote(container.name)} and ${quote(other.name)} both`;
  const bound = new Set<string>();
  for (const port of container.ports ?? []) {
    const address = `${port.protocol ?? 'TCP'}/${port.hostIP ?? ''}/${port.hostPort}`;
    if (port.hostPort && bound.has(address)) {
      context.warn(
        `container ${quote(container.name)} asks for hostPort ${port.hostPort} twice; only its first port gets it`,
      );
      delete port.hostPort;
    }
    bound.add(address);
    for (const other of others) {
      for (const { name, hostPort, protocol = 'TCP' } of other.ports ?? []) {
        if (name && name === port.name)
          context.warn(`${both(other)} have a port named ${quote(name)}; a Service reaches only one`);
        if (protocol !== (port.protocol ?? 'TCP')) continue;
        if (hostPort && hostPort === port.hostPort) {
          delete port.hostPort;
          context.warn(`${both(other)} ask for hostPort ${hostPort}; ${quote(container.name)} goes without it`);
        }
      }
    }
  }
}
