// A NamespaceConfig's `spec`, and the config's `tenants`.
import * as z from 'zod';
import type { MatchEntry } from '../../engine/match.ts';
import { BUILT_IN_NAMES } from '../../steps/built-ins.ts';
import { exceptEntry, literal, matchEntries, matchEntry, oneOrList, stepSchema } from '../../steps/schema.ts';

/** The most steps of one NamespaceConfig. docs/sharing-a-cluster.md states it. */
const MAX_STEPS = 10;

const tenantStep = stepSchema.extend({
  mutator: z.string().describe("A built-in mutator that the platform's `tenants.mutators` lists."),
  onError: z
    .enum(['skip', 'deny'])
    .optional()
    .describe("A tenant's step that fails is skipped, with a warning. `deny` is refused."),
  match: oneOrList(matchEntry).optional().describe('The step applies where any entry holds; by default to every pod.'),
  except: oneOrList(exceptEntry).optional().describe('The step does not apply where any entry holds.'),
});

export const specSchema = z
  .strictObject({
    steps: z
      .array(tenantStep)
      .max(MAX_STEPS, { error: `has more than ${MAX_STEPS} steps; move some to another NamespaceConfig` })
      .describe("Run in this order on the namespace's new pods, before the platform's steps. They can only add."),
  })
  .describe('The steps.');

export const tenantsSchema = z
  .strictObject({
    mutators: z
      .array(z.enum(BUILT_IN_NAMES))
      .min(1, { error: 'is empty, so tenants could do nothing; list a mutator, or remove tenants' })
      .describe('What a NamespaceConfig may use.'),
    match: matchEntries.optional().describe("Tenants' steps run where any entry holds; by default everywhere."),
    users: z.array(literal).default([]).describe("Further requesters whose pods get tenants' steps: names or globs."),
    groups: z.array(literal).default([]).describe("Groups whose members' pods get tenants' steps: names or globs."),
  })
  .describe('Lets NamespaceConfigs add steps for their own namespace.');

export interface TenantPolicy extends Readonly<Omit<z.infer<typeof tenantsSchema>, 'match'>> {
  readonly match: readonly MatchEntry[];
  /** The config's top-level entries, which hold for every step. */
  readonly except: readonly MatchEntry[];
  /** The names of steps to leave out, for `scan` to see what the others do. */
  readonly omittedSteps?: ReadonlySet<string> | 'all';
}

export function mutatorProblem({ mutators }: TenantPolicy, name: string): string | undefined {
  if (mutators.includes(name)) return undefined;
  return `tenants may not use ${name} here; use ${mutators.join(' or ')}, or ask for it to be added to tenants.mutators`;
}
