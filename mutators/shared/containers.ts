// What the mutators that add or edit containers need to know of them.
import type { V1NodeSelectorRequirement } from '@kubernetes/client-node';
import * as z from 'zod';
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import { own } from '../../src/kube/json.ts';
import { requiredTermsOf } from '../../src/kube/node-affinity.ts';
import type { Container, Pod, PodSpec } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';

const CONTAINER_TYPES = ['app', 'init', 'sidecar', 'ephemeral'] as const;

export type ContainerType = (typeof CONTAINER_TYPES)[number];

export const containerTypes = z.array(z.enum(CONTAINER_TYPES)).min(1, 'is an empty list; add a type, or leave it out');

/**
 * @param list the field of the pod's spec that holds the container
 * @param isInjected whether the container of this name is a step's
 */
export function typeOfContainer(
  { name, restartPolicy }: Pick<Container, 'name' | 'restartPolicy'>,
  list: string,
  isInjected: (name: string) => boolean,
): ContainerType {
  if (list === 'ephemeralContainers') return 'ephemeral';
  if (list === 'initContainers') return restartPolicy === 'Always' ? 'sidecar' : 'init';
  return isInjected(name) ? 'sidecar' : 'app';
}

export function containerNamed(containers: readonly Container[], name: string): Container | undefined {
  return containers.find((container) => container.name === name);
}

/** The API server refuses these in an init container that is not a native sidecar. */
export const LONG_RUNNING_ONLY = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle'] as const;

export const HOOKS = ['postStart', 'preStop'] as const;

export function gracePeriodOf({ spec }: Pod): number {
  return spec.terminationGracePeriodSeconds ?? 30;
}

/** The API server refuses a hook that sleeps for longer than the pod's grace period. Gives the hooks that it cut. */
export function shortenSleeps({ lifecycle }: Container, gracePeriod: number): (typeof HOOKS)[number][] {
  return HOOKS.filter((hook) => {
    const sleep = lifecycle?.[hook]?.sleep;
    if (!lifecycle || !sleep || !(sleep.seconds > gracePeriod)) return false;
    if (gracePeriod > 0) sleep.seconds = gracePeriod;
    else delete lifecycle[hook];
    return true;
  });
}

export const OS_LABELS = ['kubernetes.io/os', 'beta.kubernetes.io/os'];

/** Only Windows nodes have it. */
const WINDOWS_BUILD = 'node.kubernetes.io/windows-build';

function asksForWindows({ key, operator, values }: V1NodeSelectorRequirement): boolean {
  if (key === WINDOWS_BUILD) return operator !== 'NotIn' && operator !== 'DoesNotExist';
  if (!OS_LABELS.includes(key)) return false;
  return operator === 'NotIn' ? !!values?.includes('linux') : operator === 'In' && values?.join() === 'windows';
}

/** The terms of a node affinity are alternatives, so each has to ask for Windows. */
function hasWindowsAffinity(spec: PodSpec): boolean {
  const terms = requiredTermsOf(spec);
  if (!terms?.length) return false;
  return terms.every(({ matchExpressions }) => matchExpressions?.some(asksForWindows));
}

export function isWindowsPod(pod: Pod): boolean {
  const { os, nodeSelector, securityContext } = pod.spec;
  if (os?.name) return os.name === 'windows';
  return (
    OS_LABELS.some((key) => own(nodeSelector, key) === 'windows') ||
    own(nodeSelector, WINDOWS_BUILD) !== undefined ||
    hasWindowsAffinity(pod.spec) ||
    securityContext?.windowsOptions?.hostProcess === true ||
    runningContainers(pod).some((container) => container.securityContext?.windowsOptions?.hostProcess)
  );
}

/** The pod's containers that have the names of these, unless the client has sent them. */
export function injectedAs(declared: readonly Container[], pod: Pod, { request }: Context<Pod>): Container[] {
  if (declared.length === 0) return [];
  return splitByAuthor(pod, request.object as Pod)[1].filter(({ name }) => containerNamed(declared, name));
}
