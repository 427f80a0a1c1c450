import * as z from 'zod';
import { defineMutator } from '../src/engine/mutator.ts';
import { own } from '../src/kube/json.ts';
import { hasFinished } from '../src/kube/pod.ts';
import { textThatIs } from '../src/kube/schemas.ts';
import { quote } from '../src/kube/text.ts';
import { parseDuration, parseTime } from '../src/kube/time.ts';

const HOLD_ANNOTATION = 'patchbay.k8s/hold-eviction-until';

/** On this status `kubectl drain` and autoscalers try again; on any other they give up. */
const TOO_MANY_REQUESTS = 429;

/** RFC 3339 has no bare day, no time without seconds and no hour 24, which `parseTime` would take. */
const RFC_3339_CLOCK = /[T ]([01]\d|2[0-3]):\d\d:\d\d/i;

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
      .describe('How far ahead a hold may end. One that ends later is ignored.'),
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
    const remaining = until.getTime() - context.now.getTime();
    if (remaining > maxDuration.milliseconds) {
      context.warn(`${subject} is not held: ${HOLD_ANNOTATION} may be at most ${maxDuration.text} ahead`);
    } else if (remaining > 0) {
      context.deny(
        `${subject} is held until ${until.toISOString().replace('.000', '')}; wait, or remove its annotation ${HOLD_ANNOTATION}`,
        TOO_MANY_REQUESTS,
      );
    }
  },
});
