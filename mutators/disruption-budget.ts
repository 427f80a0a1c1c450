import type { V1PodDisruptionBudgetSpec } from '@kubernetes/client-node';
import * as z from 'zod';
import type { Handle } from '../src/engine/handles.ts';
import { defineMutator } from '../src/engine/mutator.ts';
import type { KubeObject } from '../src/kube/objects.ts';
import { NOT_TERMINATING } from './shared/updates.ts';

interface PodDisruptionBudget extends KubeObject {
  spec?: V1PodDisruptionBudgetSpec;
}

const budgetCreation: Handle<PodDisruptionBudget> = {
  resources: ['poddisruptionbudgets.policy'],
  operations: ['CREATE'],
};

/** `kubectl replace` sends the manifest again, which lacks the policy. */
const policyRemoval: Handle<PodDisruptionBudget> = {
  ...budgetCreation,
  operations: ['UPDATE'],
  callIf:
    `${NOT_TERMINATING} && ` +
    'oldObject.?spec.?unhealthyPodEvictionPolicy.hasValue() && !object.?spec.?unhealthyPodEvictionPolicy.hasValue()',
};

/** What keeps a budget from allowing an eviction, however many pods there are. */
function whyBlocksEvictions({ selector, minAvailable, maxUnavailable }: V1PodDisruptionBudgetSpec): string | undefined {
  // Without a selector it covers no pod.
  if (!selector) return undefined;
  if (maxUnavailable != null) return /^0+%?$/.test(String(maxUnavailable)) ? 'maxUnavailable is 0' : undefined;
  if (minAvailable != null) return /^0*100%$/.test(String(minAvailable)) ? 'minAvailable is 100%' : undefined;
  return 'it has neither minAvailable nor maxUnavailable';
}

export default defineMutator({
  name: 'disruption-budget',
  handles: [budgetCreation, policyRemoval],
  options: z.strictObject({
    unhealthyPodEvictionPolicy: z
      .enum(['AlwaysAllow', 'IfHealthyBudget'])
      .default('AlwaysAllow')
      .describe('The policy for a budget that names none. `AlwaysAllow` lets a drain evict pods that are not ready.'),
  }),

  mutate(budget, options, context) {
    const { oldObject } = context;
    if (oldObject && (!oldObject.spec?.unhealthyPodEvictionPolicy || oldObject.metadata?.deletionTimestamp)) return;
    const spec = (budget.spec ??= {});
    spec.unhealthyPodEvictionPolicy ??= options.unhealthyPodEvictionPolicy;
    const reason = !oldObject && whyBlocksEvictions(spec);
    if (reason) {
      context.warn(
        `this budget never lets a ready pod be evicted, since ${reason}, so it will block node drains; ` +
          'use maxUnavailable: 1 instead',
      );
    }
  },
});
