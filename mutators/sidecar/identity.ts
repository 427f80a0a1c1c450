// Whether a container that has the name of one of a step's is that container, and still a sidecar.
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import { parseImageReference } from '../../src/kube/image-reference.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { containerNamed, LONG_RUNNING_ONLY } from '../shared/containers.ts';

function inFull(text: string): string {
  const image = parseImageReference(text);
  return 'problem' in image ? text : image.name + (image.version || ':latest');
}

export function isSameImage(left: string, right: string): boolean {
  return left === right || inFull(left) === inFull(right);
}

/** What a rewrite to a mirror keeps of an image: the last part of its name, then its tag and digest. */
function tailOf(image: string): string {
  return inFull(image).split('/').at(-1) ?? '';
}

/** Whether two images have one name, whatever their registries and versions. */
function isSameProgram(left: string, right: string): boolean {
  return tailOf(left).split(/[:@]/)[0] === tailOf(right).split(/[:@]/)[0];
}

/** Why a container that the client sent keeps one of the step's out: it has that name, and another image. */
export function nameProblem(injected: readonly Container[], { request, oldObject }: Context<Pod>): string | undefined {
  const received = request.object as Pod;
  for (const container of runningContainers(received)) {
    const { name, image = '' } = container;
    const wanted = containerNamed(injected, name)?.image;
    if (wanted === undefined || image === wanted) continue;
    // The registry cannot count, since a step or a webhook may move the image to a mirror. A running pod may be older too.
    if (oldObject ? isSameProgram(image, wanted) : tailOf(image) === tailOf(wanted)) continue;
    if (splitByAuthor(received, received)[0].includes(container))
      return `the pod has its own container ${quote(name)}, which runs ${quote(image)} and not ${quote(wanted)}`;
  }
  return undefined;
}

/** The container of this name, if it is an init container that the pod would wait for to its end. */
export function plainInitContainer({ spec }: Pod, name: string): Container | undefined {
  return spec.initContainers?.find((container) => container.name === name && !container.restartPolicy);
}

function commandLineOf({ command = [], args = [] }: Container): string {
  return JSON.stringify([command, args]);
}

/**
 * On reinvocation, gives native sidecars their `restartPolicy` back. A later webhook that is built on older types drops
 * it, and the app would wait for ever for the sidecar to end.
 */
export function restoreRestartPolicy(pod: Pod, sidecars: readonly Container[], { request }: Context<Pod>): void {
  const received = request.object as Pod;
  for (const declared of sidecars) {
    const arrived = plainInitContainer(received, declared.name);
    if (!arrived || !splitByAuthor(received, received)[1].includes(arrived)) continue;
    // An earlier webhook's own init container may have the name too.
    const isOurs =
      isSameProgram(arrived.image ?? '', declared.image ?? '') || commandLineOf(arrived) === commandLineOf(declared);
    const container = isOurs && plainInitContainer(pod, declared.name);
    if (!container) continue;
    container.restartPolicy = 'Always';
    // That webhook may be called again, and we are not. The API server refuses a plain init container with this field.
    if (!LONG_RUNNING_ONLY.some((field) => container[field])) container.lifecycle = {};
  }
}
