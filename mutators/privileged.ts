import * as z from 'zod';
import { peek } from '../src/engine/draft.ts';
import { ephemeralContainers, podCreation } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import type { Container, Pod } from '../src/kube/objects.ts';
import { newContainers } from '../src/kube/pod.ts';
import { listSome, quote } from '../src/kube/text.ts';
import { addedByAdmission, ASK_ADMINISTRATOR, isContainerFieldFromAdmission } from './shared/authorship.ts';

const MAX_NAMED = 5;

function privilegedContainers(pod: Pod, context: Context<Pod>): Container[] {
  return newContainers(pod, context.oldObject).filter((container) => peek(container, 'securityContext')?.privileged);
}

function bidirectionalMounts({ volumeMounts }: Container): string[] {
  return (volumeMounts ?? []).flatMap(({ name, mountPropagation }) =>
    mountPropagation === 'Bidirectional' ? quote(name) : [],
  );
}

/** Lets the API server skip the validating call for the many pods that have nothing privileged. */
function anyPrivilegedIn(...lists: string[]): string {
  return lists
    .map((list) => `object.spec.?${list}.orValue([]).exists(c, c.?securityContext.?privileged.orValue(false))`)
    .join(' || ');
}

export default defineMutator({
  name: 'privileged',
  handles: [
    { ...podCreation, validateIf: anyPrivilegedIn('containers', 'initContainers') },
    { ...ephemeralContainers, validateIf: anyPrivilegedIn('ephemeralContainers') },
  ],
  options: z.strictObject({
    onViolation: z.enum(['fix', 'deny']).default('fix').describe('Set `privileged` to false, or refuse the pod.'),
  }),

  mutate(pod, options, context) {
    if (options.onViolation === 'deny') return;
    const containers = privilegedContainers(pod, context);
    const unfixable = containers.filter((container) => bidirectionalMounts(container).length > 0);
    if (unfixable.length > 0) {
      const added = addedByAdmission(pod, context.request);
      const problems = unfixable.map(
        (container) =>
          `container ${quote(container.name)}${added.has(container.name) ? ', which admission added,' : ''} may not be privileged, ` +
          `but its mount ${listSome(bidirectionalMounts(container))} has mountPropagation: Bidirectional, which needs that`,
      );
      const isBeyondUser = unfixable.every(({ name }) => added.has(name));
      context.deny(
        `${listSome(problems)}; ${isBeyondUser ? ASK_ADMINISTRATOR : 'use HostToContainer, or ask for an exception'}`,
      );
    }
    for (const container of containers) {
      (container.securityContext ??= {}).privileged = false;
      context.warn(`container ${quote(container.name)}: securityContext.privileged was set to false`);
    }
  },

  validate(pod, _options, context) {
    const names = privilegedContainers(pod, context).map(({ name }) => name);
    if (names.length === 0) return;
    const path = ['securityContext', 'privileged'];
    const notWritten = names
      .slice(0, MAX_NAMED)
      .filter((name) => isContainerFieldFromAdmission(context.request, name, path));
    const cause =
      notWritten.length > 0
        ? `admission set it in ${listSome(notWritten.map(quote))}`
        : 'another webhook may have set it';
    const remedy =
      notWritten.length === names.length
        ? `admission set securityContext.privileged, so ${ASK_ADMINISTRATOR}`
        : `remove securityContext.privileged (${cause}), or ask for an exception`;
    context.deny(`container ${listSome(names.map(quote), MAX_NAMED)} may not be privileged; ${remedy}`);
  },
});
