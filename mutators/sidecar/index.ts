import { original } from '../../src/engine/draft.ts';
import { ephemeralContainers, podCreation, podUpdate } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { parseImageReference } from '../../src/kube/image-reference.ts';
import { copyJson } from '../../src/kube/json.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { addedByAdmission, ASK_ADMINISTRATOR } from '../shared/authorship.ts';
import { containerNamed } from '../shared/containers.ts';
import { addPullSecrets } from '../shared/secrets.ts';
import { inject } from './inject.ts';
import { FOR_TARGETS, INJECTION_TYPES, injectionFields, mendComputed, optionsSchema } from './options.ts';
import { keepPosition } from './position.ts';
import { keepDiskUncapped, keepGuaranteed } from './resources.ts';
import { addToTargets } from './targets.ts';
import { envFileProblem, StepVolumes } from './volumes.ts';

const REQUIRES_CONTAINERS = [{ anyOf: ['required'] }, { anyOf: ['containers', 'initContainers'] }];

function inFull(text: string): string {
  const image = parseImageReference(text);
  return 'problem' in image ? text : image.name + (image.version || ':latest');
}

function isSameImage(left: string, right: string): boolean {
  return left === right || inFull(left) === inFull(right);
}

function remedyForWrongImage(pod: Pod, name: string, { request }: Context<Pod>): string {
  const isAdded = addedByAdmission(pod, request).has(name);
  return isAdded ? `admission set that image, so ${ASK_ADMINISTRATOR}` : 'remove or rename your container of that name';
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
  options: optionsSchema,
  mendComputed,
  optionTypes: () => INJECTION_TYPES,
  injectedContainers: ({ injected }) => injected,

  mutate(pod, options, context) {
    const running = new Set(runningContainers(original(pod)).map(({ name }) => name));
    const missing = options.injected.filter(({ name }) => !running.has(name));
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
    keepPosition(pod, options.position, options.injected, context);
    if (
      justAdded ||
      options.editsTargets ||
      options.unmounted.length > 0 ||
      options.fileVolume ||
      options.safeToEvict
    ) {
      inject(pod, missing, options, context);
    }
    addPullSecrets(pod, options.imagePullSecrets, context);
    if (options.injected.length > 0) keepGuaranteed(pod, justAdded, options, context);
    // A later step may yet give the app a limit, and there is always another run after an edit.
    if (!justAdded) keepDiskUncapped(pod, options, context);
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
      if (isSameImage(actual, expected)) continue;
      const remedy = before ? 'leave its image as it is' : remedyForWrongImage(pod, name, context);
      problems.push(`container ${quote(name)} must run ${quote(expected)}, not ${quote(actual)}; ${remedy}`);
    }
    if (problems.length > 0) context.deny(problems.join('; '));
  },
});
