// Tells Go programs how much memory they have, so that they collect garbage before they are killed.
import { defineMutator, newContainers, parseQuantity, podCreation, z } from 'kube-patchbay';

const NANOS_PER_BYTE = 10n ** 9n;

export default defineMutator({
  name: 'go-memory-limit',
  handles: [podCreation],
  options: z.strictObject({ percent: z.int().min(1).max(100).default(90) }),

  mutate(pod, { percent }, context) {
    for (const container of newContainers(pod, context.oldObject)) {
      // The app's own value wins. This is also why a second run changes nothing.
      if (container.env?.some(({ name }) => name === 'GOMEMLIMIT')) continue;
      const limit = parseQuantity(container.resources?.limits?.memory ?? '');
      if (!limit) continue;
      const bytes = (limit * BigInt(percent)) / 100n / NANOS_PER_BYTE;
      (container.env ??= []).push({ name: 'GOMEMLIMIT', value: String(bytes) });
    }
  },
});
