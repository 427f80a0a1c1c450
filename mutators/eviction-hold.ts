import * as z from 'zod';
import { defineMutator } from '../src/engine/mutator.ts';
import { own } from '../src/kube/json.ts';
import { managerOf } from '../src/kube/managed-fields.ts';
import type { KubeObject } from '../src/kube/objects.ts';
import { hasFinished } from '../src/kube/pod.ts';
import { textThatIs } from '../src/kube/schemas.ts';
import { quote } from '../src/kube/text.ts';
import { parseDuration, parseTime } from '../src/kube/time.ts';

const HOLD_ANNOTATION = 'patchbay.k8s/hold-eviction-until';

/** On this status `kubectl drain` and autoscalers try again; on any other they give up. */
const TOO_MANY_REQUESTS = 429;

/** RFC 3339 has no bare day, no time without seconds and no hour 24, which `parseTime` would take. */
const RFC_3339_CLOCK = /[T ]([01]\d|2[0-3]):\d\d:\d\d/i;

/** When the hold was set or last renewed, in milliseconds, as far as the pod tells. */
function startOfHold(pod: KubeObject, until: number, now: number, longest: number): number {
  const written = Date.parse(String(managerOf(pod, ['metadata', 'annotations', HOLD_ANNOTATION])?.time));
  // A client can write any time into managedFields, and one in the far future would hold without end.
  if (written <= now + longest) return written;
  // An annotation without a manager may have come from a webhook, at the pod's creation.
  return (until > now + longest && Date.parse(String(pod.metadata?.creationTimestamp))) || now;
}

export default defineMutator({
  name: 'eviction-hold',
  handles: [
    { resources: ['pods'], subresource: 'eviction', operations: ['CREATE'], needsParent: true, entry: 'evictions' },
  ],
  options: z.strictObject({
    maxDuration: textThatIs(
      'a duration above zero: write it like 90s, 30m or 24h',
      (text) => (parseDuration(text) ?? 0) > 0,
    )
      .transform((text) => ({ text, milliseconds: parseDuration(text) ?? 0 }))
      .prefault('1h')
      .describe('How long a hold lasts at most, from when it was set or last renewed.'),
  }),

  validate(_eviction, { maxDuration }, context) {
    const pod = context.parent;
    const annotation = own(pod?.metadata?.annotations, HOLD_ANNOTATION);
    if (!pod || !annotation) return;
    if (pod.metadata?.deletionTimestamp || hasFinished(pod)) context.skip('the pod has finished or is terminating');

    const subject = `pod ${quote(pod.metadata?.name)}`;
    const until = RFC_3339_CLOCK.test(annotation) && parseTime(annotation.trim().toUpperCase());
    if (!until) {
      context.warn(`${subject} is not held: ${HOLD_ANNOTATION} must be a time like 2027-03-01T12:00:00Z`);
      return;
    }
    const [now, longest] = [context.now.getTime(), maxDuration.milliseconds];
    if (until.getTime() <= now) return;
    const end = Math.min(until.getTime(), startOfHold(pod, until.getTime(), now, longest) + longest);
    if (end <= now) {
      context.warn(`${subject} is not held: a hold lasts at most ${maxDuration.text}; renew ${HOLD_ANNOTATION} sooner`);
    } else {
      context.deny(
        `${subject} is held until ${new Date(end).toISOString().replace('.000', '')}; wait, or remove its annotation ${HOLD_ANNOTATION}`,
        TOO_MANY_REQUESTS,
      );
    }
  },
});
