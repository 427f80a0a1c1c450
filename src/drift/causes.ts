// Whether a pod differs from a new one because of the config, or because of something that its namespace's users wrote.
import type { ConfigReads } from '../engine/reader.ts';
import { isTenantsToWrite } from '../engine/reads.ts';
import { originOfName, readsOfStep, type Step } from '../engine/step.ts';
import type { RevisionPair } from './versions.ts';

interface Causes {
  /** The names of the steps that find the pod outdated. */
  readonly outdating: readonly string[];
  readonly steps: ReadonlyMap<string, Step>;
  readonly reads: ConfigReads | undefined;
  readonly versions: ReadonlyMap<string, RevisionPair>;
}

/** In doubt, it is the tenant's. */
export function isFromTenant(name: string, { outdating, steps, reads, versions }: Causes): boolean {
  if (originOfName(name) === 'tenant') return true;
  const step = steps.get(name);
  if (!step) return false;
  const version = versions.get(name);
  const isRevised = !!version && (!version.hasSameOptions || version.then.conditions !== version.now.conditions);
  // What a step reads of a tenant's objects is in the namespace's digest.
  if (readsOfStep(step, reads).some(isTenantsToWrite))
    return !isRevised || version.then.namespace !== version.now.namespace;
  if (isRevised) return false;
  // Tenants' steps run first, and may make one of the platform's match, or write more.
  return outdating.some((other) => originOfName(other) === 'tenant');
}
