// Adding a step's containers and volumes to a new pod: all of them, or nothing.
import { original } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { overflowsAnnotations } from '../../src/kube/annotations.ts';
import { copyJson } from '../../src/kube/json.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { mountsToken } from '../../src/kube/token-volume.ts';
import { containerNamed, isWindowsPod } from '../shared/containers.ts';
import { nestingProblem } from '../shared/mounts.ts';
import {
  containerViolations,
  enforcedLevel,
  harden,
  missingFields,
  standardIn,
  volumeViolations,
} from '../shared/pod-security.ts';
import { refersToSecrets, secretsBarred } from '../shared/secrets.ts';
import { markSafeToEvict, SAFE_TO_EVICT, setAnnotations } from './annotations.ts';
import { equipTargets } from './equip.ts';
import { containerProblem, fitInto } from './fit.ts';
import type { Options } from './options.ts';
import { indexFor } from './position.ts';
import { claimProblem, deviceProblem, envFileProblem } from './volume-problems.ts';
import { isClaim, VolumeOffer } from './volumes.ts';

function giveUp(reason: string, options: Options, context: Context<Pod>): never {
  if (options.required) context.deny(`it is required here, but ${reason}; change that, or ask for an exception`);
  return context.skip(reason, `nothing was added: ${reason}`);
}

function obstacle(pod: Pod, missing: readonly Container[], { native, containers }: Options): string | undefined {
  const { hostNetwork, restartPolicy = 'Always' } = pod.spec;
  if (!pod.spec.containers?.length) return 'the pod has no containers';
  if (isWindowsPod(original(pod))) return 'the pod runs on Windows, where a Linux container cannot';
  if (hostNetwork) return "the pod has hostNetwork: true, so a container would join the node's network";
  if (!native && restartPolicy !== 'Always' && missing.some((container) => containers.includes(container))) {
    return `the pod has restartPolicy: ${restartPolicy}, and would never finish beside a sidecar that is not native`;
  }
  return missing.map((container) => containerProblem(container, pod)).find(Boolean);
}

export function offerVolumes(pod: Pod, options: Options): VolumeOffer {
  const offer = new VolumeOffer(
    pod,
    options.volumes,
    (existing) =>
      options.onVolumeConflict === 'reuse' &&
      existing.name !== options.carried?.volume.name &&
      (!options.devices.includes(existing.name) || isClaim(existing)) &&
      (!options.envFiles.includes(existing.name) || !!existing.emptyDir),
  );
  const running = runningContainers(pod);
  for (const container of options.injected) {
    const present = containerNamed(running, container.name);
    if (present) offer.learnFrom(container, present);
  }
  return offer;
}

/** The API server's own plugin mounts the token into new containers, where the pod and its account allow it. */
function lacksToken(pod: Pod, container: Container): boolean {
  if (mountsToken(container)) return false;
  // A manifest has not been through that plugin yet.
  const admitted = !!pod.metadata?.managedFields;
  return pod.spec.automountServiceAccountToken === false || (admitted && !pod.spec.containers.some(mountsToken));
}

function addContainers(
  pod: Pod,
  missing: Container[],
  offer: VolumeOffer,
  options: Options,
  context: Context<Pod>,
): Container[] {
  let position = missing.length > 0 ? indexFor(options.position, pod.spec.initContainers ?? []) : 0;
  return missing.map((declared) => {
    const container = copyJson(declared);
    fitInto(pod, container, context.kubeVersion, (message) => context.warn(message));
    for (const use of [...(container.volumeMounts ?? []), ...(container.volumeDevices ?? [])])
      use.name = offer.ensure(use.name);
    if (container.env) container.env = offer.withNamesInPod(container.env);
    if (options.needsToken && lacksToken(pod, container)) {
      context.warn(
        `container ${quote(container.name)} needs a service account token, but automountServiceAccountToken is false`,
      );
    }
    const isSidecar = options.containers.includes(declared);
    if (isSidecar && options.native) container.restartPolicy = 'Always';
    // kubectl's default container is the first of spec.containers, and stays so.
    if (isSidecar && !options.native) pod.spec.containers.push(container);
    else (pod.spec.initContainers ??= []).splice(position++, 0, container);
    return container;
  });
}

/** Gives the reason why the files cannot be had, if there is one. */
function addFiles(
  pod: Pod,
  added: readonly Container[],
  offer: VolumeOffer,
  { carried }: Options,
  { budget, kubeVersion }: Context<Pod>,
): string | undefined {
  // Containers that only share their names with ours read no files.
  if (!carried || !offer.isInPod(carried.volume.name)) return undefined;
  // A volume of the pod that stands in for ours may be read-only.
  const nesting = { volumeNamed: (name: string) => offer.volumeNamed(name), isOurs: () => false, budget };
  for (const { name, volumeMounts = [] } of added) {
    const others = volumeMounts.slice(0, -carried.mounts.length);
    for (const file of volumeMounts.slice(others.length)) {
      const problem = nestingProblem(file, others, nesting);
      if (problem) return `container ${quote(name)} cannot have the file ${quote(file.mountPath)}: ${problem}`;
    }
  }
  if (setAnnotations(pod, carried.annotations, kubeVersion)) return undefined;
  return "its files would take the pod's annotations past their limit of 256 KiB";
}

export function inject(pod: Pod, missing: Container[], options: Options, context: Context<Pod>): void {
  const reason = missing.length > 0 && obstacle(pod, missing, options);
  if (reason) giveUp(reason, options, context);
  const offer = offerVolumes(pod, options);
  const added = addContainers(pod, missing, offer, options, context);
  if (options.equipsApp) equipTargets(pod, offer, options, context);
  // Nothing of ours refers to these, so under another name they would be of no use.
  for (const { name } of options.unmounted) if (offer.nameOf(name) === name) offer.ensure(name);
  const envFiles = options.envFiles.map((name) => offer.ensure(name));
  const problem =
    claimProblem(offer.added, pod) ??
    deviceProblem(added, pod) ??
    envFileProblem(envFiles, pod) ??
    addFiles(pod, added, offer, options, context);
  if (problem) giveUp(problem, options, context);
  if (added.length > 0 && overflowsAnnotations(pod, context.kubeVersion)) {
    giveUp("the pod's annotations leave no room for one that names a container's AppArmor profile", options, context);
  }

  // Pod Security Admission judges after us, and would refuse the whole pod for what we added.
  const level = added.length + offer.added.length > 0 && enforcedLevel(context.namespace);
  const standard = level && standardIn(context.namespace, context.kubeVersion, level);
  if (standard && level === 'restricted') {
    const missingIn = missingFields(pod, standard);
    for (const container of added) harden(container, missingIn(container));
  }
  const left = standard
    ? [...containerViolations(added, pod, standard), ...volumeViolations(offer.added, standard)]
    : [];
  if (left.length > 0) {
    giveUp(`the namespace enforces Pod Security level ${level}, which forbids ${listSome(left)}`, options, context);
  }

  // No skip: anyone can set the mirror annotation, so it must exempt no one.
  const barred = secretsBarred(pod);
  if (barred && refersToSecrets([added, offer.added, options.env, options.envFrom])) context.deny(barred);

  if (options.safeToEvict && !markSafeToEvict(pod, offer.heldByPod(), context)) {
    context.warn(`${SAFE_TO_EVICT} was left as it is, since the pod's annotations are at their limit of 256 KiB`);
  }
}
