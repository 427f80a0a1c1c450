// Kubernetes ranks any `env` entry above every `envFrom` source, so a variable that a step adds would hide the app's own.
// Only a ConfigMap's keys are looked at, and a Secret is never read.
import type { V1EnvFromSource, V1EnvVar } from '@kubernetes/client-node';
import { peek } from '../../src/engine/draft.ts';
import { StepFailure } from '../../src/engine/failure.ts';
import type { DeclaredRead } from '../../src/engine/handles.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { isRecord, valueAt } from '../../src/kube/json.ts';
import { groupKindOf } from '../../src/kube/kinds.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { containerNamed } from './containers.ts';
import { namesWithReferrers } from './env.ts';
import { tryRead } from './reads.ts';

export const configMapRead: DeclaredRead = { apiResource: 'configmaps', verb: 'get' };

export function sourceKey({ prefix = '', configMapRef, secretRef }: V1EnvFromSource): string {
  return `${configMapRef?.name}/${secretRef?.name}/${prefix}`;
}

/** The sources that the container came with. What steps give it is the config's own choice, and would cost every pod a read. */
function ownSources(container: Container, { request, budget }: Context): V1EnvFromSource[] {
  const present = peek(container, 'envFrom');
  if (!Array.isArray(present)) return [];
  const sources = present.filter(isRecord) as V1EnvFromSource[];
  if (groupKindOf(request.object ?? {}) !== 'Pod') return sources;
  const received = request.object as Pod;
  const containers = [...runningContainers(received), ...(received.spec.ephemeralContainers ?? [])];
  budget.spend(containers.length);
  const arrived = new Set(containerNamed(containers, container.name)?.envFrom?.map(sourceKey));
  return sources.filter((source) => arrived.has(sourceKey(source)));
}

interface InSources {
  /** The variables that a ConfigMap gives the container. */
  readonly defined: ReadonlySet<string>;
  /** Those that it has to go without, since a ConfigMap could not be read. */
  readonly leftOut: ReadonlySet<string>;
}

const IN_NO_SOURCE: InSources = { defined: new Set(), leftOut: new Set() };

/** In units of work, for looking up one variable in one source. */
const LOOKUP_COST = 4;

/** Looks up the variables that the container's `env` lacks in its `envFrom`, and warns of what stays unknown. */
export function findInEnvFrom(container: Container, wanted: readonly V1EnvVar[], context: Context): InSources {
  const sources = wanted.length > 0 ? ownSources(container, context) : [];
  if (sources.length === 0) return IN_NO_SOURCE;
  const taken = new Set(peek(container, 'env')?.map(({ name }) => name));
  const missing = [...new Set(wanted.map(({ name }) => name))].filter((name) => !taken.has(name));
  const defined = new Set<string>();
  const failures = new Map<string, string>();
  const unseen = new Map<string, string>();
  for (const { prefix = '', configMapRef, secretRef } of sources) {
    context.budget.spend(LOOKUP_COST * missing.length);
    const names = missing.filter((name) => name.startsWith(prefix) && name !== prefix && !defined.has(name));
    if (names.length === 0) continue;
    const configMap = tryRead(() => context.get(configMapRead.apiResource, configMapRef?.name));
    for (const name of names) {
      if (configMap instanceof StepFailure) failures.set(name, configMap.message);
      else if (valueAt(configMap, ['data', name.slice(prefix.length)]) !== undefined) defined.add(name);
      else if (secretRef) unseen.set(name, `Secret ${quote(secretRef.name)}, which Patchbay does not read`);
      else if (!configMap && !configMapRef?.optional)
        unseen.set(name, `ConfigMap ${quote(configMapRef?.name)}, which was not found`);
    }
  }

  const subject = `container ${quote(container.name)}`;
  const unread = missing.filter((name) => failures.has(name) && !defined.has(name));
  const leftOut = namesWithReferrers(wanted, ({ name }) => unread.includes(name), context.budget);
  if (unread[0] !== undefined) {
    const names = listSome([...leftOut].map(quote));
    context.warn(`${subject} does not get ${names}, which could hide its envFrom: ${failures.get(unread[0])}`);
  }
  const hiding = missing.filter((name) => unseen.has(name) && !defined.has(name) && !leftOut.has(name));
  if (hiding[0] !== undefined) {
    context.warn(
      `${subject} gets ${listSome(hiding.map(quote))}, which would hide the same key of ${unseen.get(hiding[0])}; ` +
        'if it has one, name it under env',
    );
  }
  return { defined, leftOut };
}
