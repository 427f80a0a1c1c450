import * as z from 'zod';
import { original } from '../src/engine/draft.ts';
import { StepFailure } from '../src/engine/failure.ts';
import { ephemeralContainers, podCreation } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import type { Pod } from '../src/kube/objects.ts';
import { newContainers } from '../src/kube/pod.ts';
import { mustHold } from '../src/kube/schemas.ts';
import { isAtLeast } from '../src/kube/version.ts';
import { isWindowsPod } from './shared/containers.ts';
import {
  containerViolations,
  harden,
  missingFields,
  podViolations,
  standardIn,
  volumeViolations,
  type Standard,
} from './shared/pod-security.ts';
import { tryRead } from './shared/reads.ts';

/** In units of work. Containers are read as they were before the step, which makes no drafts and is not counted. */
const CONTAINER_COST = 100;

/** The step denies nothing, so a namespace that cannot be read must not fail it. */
function restrictedStandard(context: Context<Pod>): Standard {
  const server = context.kubeVersion;
  const namespace = tryRead(() => context.namespace);
  if (!(namespace instanceof StepFailure)) return standardIn(namespace, server, 'restricted');
  // The namespace may pin a version from before the waivers of 1.35.
  return { level: 'restricted', server, version: isAtLeast(server, '1.35') ? '1.34' : server };
}

export default defineMutator({
  name: 'pod-security',
  handles: [podCreation, ephemeralContainers],
  needs: ['namespace'],
  options: z
    .strictObject({
      runAsUser: z
        .int32()
        .min(1, 'must be 1 or more: the restricted standard forbids root')
        .optional()
        .describe('The user ID for containers that name none, so that images which default to root can start.'),
      runAsGroup: z.int32().min(0).optional().describe('The group ID for containers that name none.'),
      fsGroup: z.int32().min(0).optional().describe("The group that owns the pod's volumes, if the pod names none."),
      fsGroupChangePolicy: z
        .enum(['OnRootMismatch', 'Always'])
        .optional()
        .describe(
          'Set along with `fsGroup`. By default `OnRootMismatch`, which saves a walk over every file at each start.',
        ),
    })
    .check(
      mustHold(
        (written) => !written.fsGroupChangePolicy || written.fsGroup !== undefined,
        'is set only along with fsGroup; add that, or remove this',
        ['fsGroupChangePolicy'],
      ),
    ),

  mutate(pod, options, context) {
    const { fsGroup, fsGroupChangePolicy = 'OnRootMismatch' } = options;
    const standard = restrictedStandard(context);
    const isNew = !context.oldObject;
    const containers = newContainers(pod, context.oldObject);
    context.budget.spend(CONTAINER_COST * containers.length);
    const before = original(pod);
    const lacksGroup = isNew && pod.spec.securityContext?.fsGroup === undefined;
    const setsGroup = fsGroup !== undefined && lacksGroup && !isWindowsPod(before);
    if (setsGroup) {
      const securityContext = (pod.spec.securityContext ??= {});
      securityContext.fsGroup = fsGroup;
      securityContext.fsGroupChangePolicy ??= fsGroupChangePolicy;
    }
    const missingIn = missingFields(before, standard, options);
    let hasEdited = setsGroup;
    for (const container of containers) {
      const missing = missingIn(original(container));
      harden(container, missing);
      hasEdited ||= !!missing;
    }
    // After an edit the step runs again. It warns only then, since `privileged` may yet fix some of the violations.
    if (hasEdited) return;

    const left = [
      ...(isNew ? [...podViolations(pod, standard), ...volumeViolations(pod.spec.volumes ?? [], standard)] : []),
      ...containerViolations(containers.map(original), before, standard),
    ];
    if (left.length === 0) return;
    const hint = !pod.spec.os && isWindowsPod(pod) ? '; spec.os.name: windows waives the rules for Linux' : '';
    context.warn(`still short of the restricted standard: ${left.join('; ')}${hint}`);
  },
});
