import type { V1Volume } from '@kubernetes/client-node';
import { original } from '../../src/engine/draft.ts';
import { ephemeralContainers, podCreation, podUpdate } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { LIMIT_RANGES_READ } from '../../src/engine/zero-requests.ts';
import { hasRoomFor, overflowsAnnotations, SAFE_TO_EVICT } from '../../src/kube/annotations.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { copyJson, own } from '../../src/kube/json.ts';
import type { Container, Pod, StringMap } from '../../src/kube/objects.ts';
import { keepsPodLevelResources, raiseDerivedRequests } from '../../src/kube/pod-level-resources.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { mountsToken } from '../../src/kube/token-volume.ts';
import type { KubeVersion } from '../../src/kube/version.ts';
import { contradictingAnnotation } from '../shared/annotations.ts';
import { addedByAdmission, ASK_ADMINISTRATOR } from '../shared/authorship.ts';
import { containerNamed, gracePeriodOf, isWindowsPod, shortenSleeps } from '../shared/containers.ts';
import { configMapRead } from '../shared/env-from.ts';
import { nestingProblem } from '../shared/mounts.ts';
import {
  containerViolations,
  enforcedLevel,
  harden,
  missingFields,
  standardIn,
  volumeViolations,
} from '../shared/pod-security.ts';
import { addPullSecrets, refersToSecrets, whySecretsForbidden } from '../shared/secrets.ts';
import { isSameImage, nameProblem, plainInitContainer, restoreRestartPolicy } from './identity.ts';
import { FOR_TARGETS, INJECTION_TYPES, injectionFields, mendComputed, optionsSchema, type Options } from './options.ts';
import { fitPorts, portProblem } from './ports.ts';
import { keepPosition } from './position.ts';
import { keepDiskUncapped, keepGuaranteed, sharePodLevelResources } from './resources.ts';
import { addToTargets, insertionIndex, type SidecarRun } from './targets.ts';
import { claimProblem, deviceProblem, envFileProblem, StepVolumes } from './volumes.ts';

/** Why the API server would refuse the container in this pod, where no adjustment would keep its meaning. */
function containerProblem(container: Container, pod: Pod): string | undefined {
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

/** Adjusts a container that is about to join the pod, where the pod would otherwise be refused or fail to start. */
function fitInto(pod: Pod, container: Container, runsToItsEnd: boolean, context: Context<Pod>): void {
  const { spec } = pod;
  if (keepsPodLevelResources(pod, context.kubeVersion)) sharePodLevelResources(container, pod);
  if (container.ports) fitPorts(container, runningContainers(pod), context);
  if (container.lifecycle) shortenSleeps(container, gracePeriodOf(pod));
  // Neither in a pod that never restarts, nor as an init container that runs to its end, can it restart to be resized.
  if (container.resizePolicy && (spec.restartPolicy === 'Never' || runsToItsEnd)) {
    const kept = container.resizePolicy.filter(({ restartPolicy }) => restartPolicy !== 'RestartContainer');
    container.resizePolicy = kept.length > 0 ? kept : undefined;
  }
  // The API server takes a stop signal only from a pod that names its system, and no Windows options from a Linux pod.
  if (container.lifecycle && !spec.os) delete container.lifecycle.stopSignal;
  if (container.securityContext && spec.os?.name === 'linux') delete container.securityContext.windowsOptions;
  // The kubelet would refuse to start a root container that inherits this.
  if (container.securityContext?.runAsUser === 0 && spec.securityContext?.runAsNonRoot) {
    container.securityContext.runAsNonRoot ??= false;
  }
}

/** Returns false, and sets nothing, if the annotations would pass the API server's limit. */
function setAnnotations(pod: Pod, wanted: StringMap, version: KubeVersion): boolean {
  const present = pod.metadata?.annotations;
  if (Object.entries(wanted).every(([key, value]) => own(present, key) === value)) return true;
  const annotations = { ...present, ...wanted };
  if (!hasRoomFor(annotations, pod, version)) return false;
  (pod.metadata ??= {}).annotations = annotations;
  return true;
}

/** Whether the volume keeps the cluster autoscaler from removing the pod's node. */
function isLocal({ hostPath, emptyDir }: V1Volume): boolean {
  return !!hostPath || (!!emptyDir && emptyDir.medium !== 'Memory');
}

/** Tells the autoscaler that our volumes may be lost. Not one that the client sent: only its author knows what it holds. */
function markSafeToEvict(pod: Pod, volumes: readonly V1Volume[], context: Context<Pod>): boolean {
  const received = context.request.object as Pod;
  const isFromClient = (name: string): boolean =>
    !!received.spec.volumes?.some((volume) => volume.name === name) &&
    !suppliedByAdmission(received, ['spec', 'volumes', { name }]);
  const list = own(pod.metadata?.annotations, SAFE_TO_EVICT);
  // The autoscaler trims no spaces, so " logs" does not name our volume.
  const listed = list ? list.split(',') : [];
  const missing = volumes.map(({ name }) => name).filter((name) => !listed.includes(name) && !isFromClient(name));
  return (
    missing.length === 0 ||
    setAnnotations(pod, { [SAFE_TO_EVICT]: [...listed, ...missing].join() }, context.kubeVersion)
  );
}

function skipReason(pod: Pod, missing: readonly Container[], { native, containers }: Options): string | undefined {
  const { hostNetwork, restartPolicy = 'Always' } = pod.spec;
  if (!pod.spec.containers?.length) return 'the pod has no containers';
  if (isWindowsPod(original(pod))) return 'the pod runs on Windows, where a Linux container cannot';
  if (hostNetwork) return "the pod has hostNetwork: true, so a container would join the node's network";
  if (!native && restartPolicy !== 'Always' && missing.some((container) => containers.includes(container))) {
    return `the pod has restartPolicy: ${restartPolicy}, and would never finish beside a sidecar that is not native`;
  }
  return missing.map((container) => containerProblem(container, pod)).find(Boolean);
}

/** The API server's own plugin mounts the token into new containers, where the pod and its account allow it. */
function lacksToken(pod: Pod, container: Container): boolean {
  if (mountsToken(container)) return false;
  // A manifest has not been through that plugin yet.
  const admitted = !!pod.metadata?.managedFields;
  return pod.spec.automountServiceAccountToken === false || (admitted && !pod.spec.containers.some(mountsToken));
}

function addContainers(missing: Container[], position: number, run: SidecarRun): Container[] {
  const { pod, options, context, volumes } = run;
  return missing.map((declared) => {
    const container = copyJson(declared);
    fitInto(pod, container, !options.sidecars.includes(declared), context);
    for (const use of [...(container.volumeMounts ?? []), ...(container.volumeDevices ?? [])])
      use.name = volumes.ensure(use.name);
    if (container.env) container.env = volumes.withNamesInPod(container.env);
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

/** Writes the files' annotations. Returns the reason if the containers cannot have the files. */
function addFiles(added: readonly Container[], { pod, options, context, volumes }: SidecarRun): string | undefined {
  const { fileVolume } = options;
  const { budget, kubeVersion } = context;
  // Containers that only share their names with ours read no files.
  if (!fileVolume || !volumes.isInPod(fileVolume.volume.name)) return undefined;
  // A volume of the pod that stands in for ours may be read-only.
  const nesting = { volumeNamed: (name: string) => volumes.volumeNamed(name), isOurs: () => false, budget };
  for (const { name, volumeMounts = [] } of added) {
    const others = volumeMounts.slice(0, -fileVolume.mounts.length);
    for (const file of volumeMounts.slice(others.length)) {
      const problem = nestingProblem(file, others, nesting);
      if (problem) return `container ${quote(name)} cannot have the file ${quote(file.mountPath)}: ${problem}`;
    }
  }
  if (setAnnotations(pod, fileVolume.annotations, kubeVersion)) return undefined;
  return "its files would take the pod's annotations past their limit of 256 KiB";
}

/** Pod Security Admission runs after every webhook, and would refuse the whole pod for what the step added. */
function meetPodSecurity(added: readonly Container[], { pod, context, volumes }: SidecarRun): string | undefined {
  const level = added.length + volumes.added.length > 0 && enforcedLevel(context.namespace);
  if (!level) return undefined;
  const standard = standardIn(context.namespace, context.kubeVersion, level);
  if (level === 'restricted') {
    const missingIn = missingFields(pod, standard);
    for (const container of added) harden(container, missingIn(container));
  }
  const left = [...containerViolations(added, pod, standard), ...volumeViolations(volumes.added, standard)];
  if (left.length === 0) return undefined;
  return `the namespace enforces Pod Security level ${level}, which forbids ${listSome(left)}`;
}

/** Adds a step's containers and volumes to a new pod: all of them, or nothing. */
function inject(pod: Pod, missing: Container[], options: Options, context: Context<Pod, Options>): void {
  const skipOrDeny = (reason: string | undefined): void => {
    if (!reason) return;
    if (options.required) context.deny(`it is required here, but ${reason}; change that, or ask for an exception`);
    context.skip(reason, `nothing was added: ${reason}`);
  };
  if (missing.length > 0) skipOrDeny(skipReason(pod, missing, options));
  const volumes = new StepVolumes(pod, options);
  const run = { pod, options, context, volumes };
  const position = missing.length > 0 ? insertionIndex(run) : 0;
  skipOrDeny(portProblem(missing, pod, position, options));
  const added = addContainers(missing, position, run);
  if (options.editsTargets) addToTargets(run);
  // Nothing of ours refers to these, so under another name they would be of no use.
  for (const { name } of options.unmounted) if (volumes.nameOf(name) === name) volumes.ensure(name);
  const envFiles = options.envFiles.map((name) => volumes.ensure(name));
  skipOrDeny(claimProblem(volumes.added, pod) ?? deviceProblem(added, pod) ?? envFileProblem(envFiles, pod));
  skipOrDeny(addFiles(added, run));
  if (added.length > 0 && overflowsAnnotations(pod, context.kubeVersion)) {
    skipOrDeny("the pod's annotations leave no room for one that names a container's AppArmor profile");
  }
  skipOrDeny(meetPodSecurity(added, run));

  // This denies and never skips: anyone can set the mirror annotation, so it must exempt no one.
  const forbidden = whySecretsForbidden(pod);
  if (forbidden && refersToSecrets([added, volumes.added, options.env, options.envFrom])) context.deny(forbidden);

  if (options.safeToEvict && !markSafeToEvict(pod, volumes.presentInPod(options.volumes.filter(isLocal)), context)) {
    context.warn(`${SAFE_TO_EVICT} was left as it is, since the pod's annotations are at their limit of 256 KiB`);
  }
}

const REQUIRES_CONTAINERS = [{ anyOf: ['required'] }, { anyOf: ['containers', 'initContainers'] }];

function remedyFor(action: string, pod: Pod, name: string, { request }: Context<Pod>): string {
  const isAdded = addedByAdmission(pod, request).has(name);
  return isAdded ? `admission ${action}, so ${ASK_ADMINISTRATOR}` : 'remove or rename your container of that name';
}

/** The image that the config gives a container of ours, once an `images` step or any other has had its say. */
function expectedImage(pod: Pod, { name, image = '' }: Container, context: Context<Pod>): string {
  const asConfigured = copyJson(pod);
  for (const container of runningContainers(asConfigured)) if (container.name === name) container.image = image;
  return containerNamed(runningContainers(context.rehearse(asConfigured)), name)?.image ?? image;
}

export default defineMutator({
  name: 'sidecar',
  handles: [
    { ...podCreation, phase: 'mutate', onlyIf: [{ anyOf: Object.keys(injectionFields) }] },
    { ...ephemeralContainers, phase: 'mutate', onlyIf: [{ anyOf: FOR_TARGETS }] },
    { ...podCreation, phase: 'validate', onlyIf: REQUIRES_CONTAINERS },
    { ...podUpdate, phase: 'validate', onlyIf: REQUIRES_CONTAINERS },
  ],
  needs: ['namespace'],
  reads: [
    { ...configMapRead, onlyIf: [{ anyOf: ['env', 'appendEnv'] }] },
    { ...LIMIT_RANGES_READ, onlyIf: [{ anyOf: ['containers', 'initContainers'] }] },
  ],
  options: optionsSchema,
  mendComputed,
  optionTypes: () => INJECTION_TYPES,
  injectedContainers: ({ injected }) => injected,

  mutate(pod, options, context) {
    const running = new Set(runningContainers(original(pod)).map(({ name }) => name));
    const missing = options.injected.filter(({ name }) => !running.has(name));
    // `validate` checks the images of a required step.
    const taken =
      missing.length < options.injected.length && !options.required && nameProblem(options.injected, context);
    if (taken) context.skip(taken, `nothing was added: ${taken}`);
    if (context.oldObject) {
      const volumes = new StepVolumes(pod, options);
      // The variables would point at a sidecar or at files that are not there.
      const envFiles = options.envFiles.map((name) => volumes.nameOf(name));
      const lacksVolume = options.volumeMounts.some(({ name }) => !volumes.isInPod(name));
      if (missing.length > 0 || lacksVolume || envFileProblem(envFiles, pod)) {
        context.skip("the pod was created without this step's containers or volumes");
      }
      return addToTargets({ pod, options, context, volumes });
    }

    const justAdded = missing.length > 0;
    restoreRestartPolicy(pod, options.sidecars, context);
    keepPosition(pod, options.position, options.injected, context);
    if (
      justAdded ||
      options.editsTargets ||
      options.unmounted.length > 0 ||
      options.fileVolume ||
      (options.safeToEvict && options.volumes.some(isLocal))
    ) {
      inject(pod, missing, options, context);
    }
    addPullSecrets(pod, options.imagePullSecrets, context);
    if (options.injected.length > 0) keepGuaranteed(pod, justAdded, options, context);
    // A later step may yet give the app a limit, and there is always another run after an edit.
    if (!justAdded) keepDiskUncapped(pod, options, context);
    if (options.injected.length > 0) raiseDerivedRequests(pod, context.request.object as Pod);
  },

  validate(pod, options, context) {
    if (!options.required) return;
    const running = runningContainers(pod);
    const before = context.oldObject && runningContainers(context.oldObject);
    const problems: string[] = [];
    for (const container of options.injected) {
      const { name, image = '' } = container;
      const actual = containerNamed(running, name)?.image;
      if (before && containerNamed(before, name)?.image === actual) continue;
      if (!actual) return context.deny(`container ${quote(name)} is required, but another webhook removed it`);
      const expected = isSameImage(actual, image) ? actual : expectedImage(pod, container, context);
      if (!isSameImage(actual, expected)) {
        const remedy = before ? 'leave its image as it is' : remedyFor('set that image', pod, name, context);
        problems.push(`container ${quote(name)} must run ${quote(expected)}, not ${quote(actual)}; ${remedy}`);
      } else if (!before && options.sidecars.includes(container) && plainInitContainer(pod, name)) {
        const remedy = remedyFor('took it away', pod, name, context);
        problems.push(
          `container ${quote(name)} needs restartPolicy: Always, or the app would wait for it to end; ${remedy}`,
        );
      }
    }
    if (problems.length > 0) context.deny(problems.join('; '));
  },
});
