// Adding variables to a container, whose own always win.
import type { V1EnvFromSource, V1EnvVar } from '@kubernetes/client-node';
import { peek } from '../../src/engine/draft.ts';
import type { Container } from '../../src/kube/objects.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { withVariables } from '../shared/env.ts';

/** Adds the entries whose names are free. */
export function addEnv(container: Container, entries: readonly V1EnvVar[], budget: WorkBudget): void {
  if (entries.length === 0) return;
  const taken = new Set(peek(container, 'env')?.map(({ name }) => name));
  const missing = entries.filter(({ name }) => !taken.has(name));
  if (missing.length > 0) container.env = withVariables(container.env ?? [], missing, budget);
}

function sourceKey({ prefix = '', configMapRef, secretRef }: V1EnvFromSource): string {
  return `${configMapRef?.name}/${secretRef?.name}/${prefix}`;
}

/** The last source that has a key wins, so the new ones go first. */
export function addEnvFrom(container: Container, sources: readonly V1EnvFromSource[]): void {
  if (sources.length === 0) return;
  const present = new Set(peek(container, 'envFrom')?.map(sourceKey));
  const missing = sources.filter((source) => !present.has(sourceKey(source)));
  if (missing.length > 0) container.envFrom = [...missing, ...(container.envFrom ?? [])];
}
