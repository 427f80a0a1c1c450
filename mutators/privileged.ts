// Keeps containers from being privileged. This is the mutator to copy: its comments explain the contract, and
// docs/writing-a-mutator.md lists the rest of it. A mutator is synchronous, and does no I/O.
import * as z from 'zod';
import { peek } from '../src/engine/draft.ts';
import { ephemeralContainers, podCreation } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import type { Container, Pod } from '../src/kube/objects.ts';
import { newContainers } from '../src/kube/pod.ts';
import { listSome, quote } from '../src/kube/text.ts';
import { addedByAdmission, ASK_ADMINISTRATOR, isContainerFieldFromAdmission } from './shared/authorship.ts';

const MAX_NAMED = 5;

/**
 * `context.oldObject` is the stored pod of an UPDATE, whose containers can no longer change. `peek` reads a field as
 * `container.securityContext` does, but cheaply, since its result cannot be edited.
 */
function privilegedContainers(pod: Pod, context: Context<Pod>): Container[] {
  return newContainers(pod, context.oldObject).filter((container) => peek(container, 'securityContext')?.privileged);
}

function bidirectionalMounts({ volumeMounts }: Container): string[] {
  return (volumeMounts ?? []).flatMap(({ name, mountPropagation }) =>
    mountPropagation === 'Bidirectional' ? quote(name) : [],
  );
}

/** CEL that lets the API server skip the validating call for the many pods that have nothing privileged. */
function anyPrivilegedIn(...lists: string[]): string {
  return lists
    .map((list) => `object.spec.?${list}.orValue([]).exists(c, c.?securityContext.?privileged.orValue(false))`)
    .join(' || ');
}

export default defineMutator({
  name: 'privileged',
  // The requests that the mutator gets, from which the webhook's rules are derived. Any other handle is an object such
  // as `{ resources: ['deployments.apps'], operations: ['CREATE'] }`.
  handles: [
    { ...podCreation, validateIf: anyPrivilegedIn('containers', 'initContainers') },
    { ...ephemeralContainers, validateIf: anyPrivilegedIn('ephemeralContainers') },
  ],
  // A step's `options`, checked at load. Each description goes into the config's JSON Schema.
  options: z.strictObject({
    onViolation: z.enum(['fix', 'deny']).default('fix').describe('Set `privileged` to false, or refuse the pod.'),
  }),

  // Edits a draft of the pod in place, and the engine works out the patch. It runs again on its own result, and must then
  // change nothing. Match rules, exceptions and audit mode are the engine's too.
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
      // A valid pod must never become invalid. `deny` ends the step and refuses the request; `skip` ends it and discards
      // its edits. A message names the field and a remedy, and `quote` and `listSome` bound what comes from the pod.
      context.deny(
        `${listSome(problems)}; ${isBeyondUser ? ASK_ADMINISTRATOR : 'use HostToContainer, or ask for an exception'}`,
      );
    }
    for (const container of containers) {
      (container.securityContext ??= {}).privileged = false;
      // kubectl prints this as a warning.
      context.warn(`container ${quote(container.name)}: securityContext.privileged was set to false`);
    }
  },

  // Checks the final pod, after every other webhook, and cannot edit it. Only a restriction needs this second function.
  validate(pod, _options, context) {
    const names = privilegedContainers(pod, context).map(({ name }) => name);
    if (names.length === 0) return;
    const path = ['securityContext', 'privileged'];
    // The remedy must not tell users to remove what they never wrote.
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
