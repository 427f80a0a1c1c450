// A container that was written for any pod, and what it takes to fit into one.
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import type { KubeVersion } from '../../src/kube/version.ts';
import { contradictingAnnotation } from '../shared/annotations.ts';
import { gracePeriodOf, shortenSleeps } from '../shared/containers.ts';
import { isPodLevelResource, keepsPodLevelResources } from '../shared/resources.ts';

type Warn = (message: string) => void;

/** Why the API server would refuse the container in this pod, where no adjustment would keep its meaning. */
export function containerProblem(container: Container, pod: Pod): string | undefined {
  const { name, volumeDevices, securityContext, resources } = container;
  const { spec } = pod;
  if (volumeDevices?.length && spec.hostUsers === false) {
    return `container ${quote(name)} has volumeDevices, which a pod with hostUsers: false cannot have`;
  }
  if (securityContext?.procMount === 'Unmasked' && spec.hostUsers !== false) {
    return `container ${quote(name)} has procMount: Unmasked, which needs a pod with hostUsers: false`;
  }
  if (securityContext?.windowsOptions?.hostProcess) {
    return `container ${quote(name)} has hostProcess, which needs a pod whose containers all have it`;
  }
  const claim = resources?.claims?.find((used) => !spec.resourceClaims?.some((known) => known.name === used.name));
  if (claim) return `container ${quote(name)} uses the claim ${quote(claim.name)}, which spec.resourceClaims lacks`;
  const annotation = securityContext && contradictingAnnotation(container, pod);
  return annotation && `the annotation ${annotation} contradicts that container's own profile, and has to go`;
}

/** The container shares the pod-level resources. Amounts of its own could add up to more than those. */
function sharePodLevelResources(container: Container): void {
  const resources = container.resources ?? {};
  for (const side of ['requests', 'limits'] as const) {
    const kept = Object.entries(resources[side] ?? {}).filter(([name]) => !isPodLevelResource(name));
    if (kept.length > 0) resources[side] = Object.fromEntries(kept);
    else delete resources[side];
  }
  if (Object.keys(resources).length === 0) delete container.resources;
}

function checkPorts(container: Container, others: readonly Container[], warn: Warn): void {
  const both = (other: Container): string => `containers ${quote(container.name)} and ${quote(other.name)} both`;
  const bound = new Set<string>();
  for (const port of container.ports ?? []) {
    const address = `${port.protocol ?? 'TCP'}/${port.hostIP ?? ''}/${port.hostPort}`;
    if (port.hostPort && bound.has(address)) {
      warn(`container ${quote(container.name)} asks for hostPort ${port.hostPort} twice; only its first port gets it`);
      delete port.hostPort;
    }
    bound.add(address);
    for (const other of others) {
      for (const { name, containerPort, hostPort, protocol = 'TCP' } of other.ports ?? []) {
        if (name && name === port.name)
          warn(`${both(other)} have a port named ${quote(name)}; a Service reaches only one`);
        if (protocol !== (port.protocol ?? 'TCP')) continue;
        if (containerPort === port.containerPort)
          warn(`${both(other)} use port ${containerPort}; only one can listen on it`);
        if (hostPort && hostPort === port.hostPort) {
          delete port.hostPort;
          warn(`${both(other)} ask for hostPort ${hostPort}; ${quote(container.name)} goes without it`);
        }
      }
    }
  }
}

/** Adjusts a container that is about to join the pod, where the pod would otherwise be refused or fail to start. */
export function fitInto(pod: Pod, container: Container, version: KubeVersion, warn: Warn): void {
  const { spec } = pod;
  if (keepsPodLevelResources(pod, version)) sharePodLevelResources(container);
  if (container.ports) checkPorts(container, runningContainers(pod), warn);
  if (container.lifecycle) shortenSleeps(container, gracePeriodOf(pod));
  // A pod that never restarts cannot have a container that restarts to be resized.
  if (spec.restartPolicy === 'Never') delete container.resizePolicy;
  // The API server takes a stop signal only from a pod that names its system, and no Windows options from a Linux pod.
  if (container.lifecycle && !spec.os) delete container.lifecycle.stopSignal;
  if (container.securityContext && spec.os?.name === 'linux') delete container.securityContext.windowsOptions;
  // The kubelet would refuse to start a root container that inherits this.
  if (container.securityContext?.runAsUser === 0 && spec.securityContext?.runAsNonRoot) {
    container.securityContext.runAsNonRoot ??= false;
  }
}
