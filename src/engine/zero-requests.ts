// A ResourceQuota on requests refuses a pod in which any container lacks the request, and a HorizontalPodAutoscaler stops
// at one. So beside an app that has it, an injected container gets `0`. That happens once the chain has settled, since
// any default is better, and defaults only fill what is missing.
import { splitByAuthor } from '../kube/authorship.ts';
import { isRecord } from '../kube/json.ts';
import { resourceDefaultsOf, withMissingAmounts } from '../kube/limit-range.ts';
import type { Container, KubeObject, Pod } from '../kube/objects.ts';
import { QOS_RESOURCES, withContainers } from '../kube/pod.ts';
import { listSome, quote } from '../kube/text.ts';
import type { Attributes } from './attributes.ts';
import { POD_CREATION, readIn, type DeclaredRead } from './handles.ts';
import type { Result, Run } from './outcome.ts';
import { ReadFailure } from './snapshot.ts';
import type { Stage } from './stage.ts';

/** The read of a built-in mutator that injects containers. A watch answers it, since ordinary pods must cause no call. */
export const LIMIT_RANGES_READ: DeclaredRead = {
  apiResource: 'limitranges',
  verb: 'list',
  watch: true,
  platformOnly: true,
};

/** A limit counts as a request, since the API server copies it to a missing one. */
function hasRequest({ resources }: Pick<Container, 'resources'>, name: string): boolean {
  return (resources?.requests?.[name] ?? resources?.limits?.[name]) != null;
}

/** A pod whose lists have the wrong type is for the API server to refuse. */
function hasContainerLists({ spec }: Partial<Pod>): boolean {
  const lists: unknown[] = [spec?.containers, spec?.initContainers ?? []];
  return lists.every((list) => Array.isArray(list) && list.every(isRecord));
}

/** For each of these containers, the resources that only it lacks a request of. */
function gapsIn(pod: Pod, injected: readonly Container[], received: Pod): Map<Container, string[]> {
  const gaps = new Map<Container, string[]>();
  const [sent, added] = splitByAuthor(pod, received);
  const app = new Set(pod.spec.containers);
  // A pod-level amount stands for all containers, to a quota and to an autoscaler.
  const wanted = QOS_RESOURCES.filter(
    (name) => !hasRequest(pod.spec, name) && sent.every((one) => !app.has(one) || hasRequest(one, name)),
  );
  for (const container of added) {
    const lacking = wanted.filter((name) => !hasRequest(container, name));
    if (lacking.length > 0 && injected.some(({ name }) => name === container.name)) gaps.set(container, lacking);
  }
  return gaps;
}

function withZeros(pod: Pod, gaps: ReadonlyMap<Container, readonly string[]>): Pod {
  return withContainers(pod, (container) => {
    const zeros = gaps.get(container)?.map((name) => [name, '0'] as const);
    return zeros?.length ? withMissingAmounts(container, { requests: Object.fromEntries(zeros) }) : container;
  });
}

function addZeros({ step, audited, result }: Run, pod: Pod, { request, cluster }: Attributes): Result | undefined {
  if (audited || step.isModule || !('options' in result)) return undefined;
  if (step.mutator.shortcuts?.editsAsWritten?.(result.options)) return undefined;
  const injected = step.mutator.injectedContainers?.(result.options);
  // Most containers bring their own requests.
  if (!injected?.some((one) => !QOS_RESOURCES.every((name) => hasRequest(one, name)))) return undefined;
  if (![pod, request.object as Pod].every(hasContainerLists)) return undefined;
  const gaps = gapsIn(pod, injected, request.object as Pod);
  if (gaps.size === 0) return undefined;

  const { options, warnings } = result;
  const limitRanges = cluster.list(readIn(LIMIT_RANGES_READ, request.namespace ?? ''));
  if (limitRanges instanceof ReadFailure) {
    const names = listSome([...gaps.keys()].map(({ name }) => quote(name)));
    const warning = `container ${names} is left without a request, which a quota or an autoscaler may need: ${limitRanges.message}`;
    return { outcome: 'unchanged', options, warnings: [...warnings, warning] };
  }
  // LimitRanger fills the new containers after the webhook, and a `0` could be below its minimum.
  const defaults = resourceDefaultsOf(limitRanges)?.requests ?? {};
  for (const [container, names] of gaps)
    gaps.set(
      container,
      names.filter((name) => !(name in defaults)),
    );
  if ([...gaps.values()].flat().length === 0) return undefined;
  return { outcome: 'changed', options, warnings, edit: { before: pod, after: withZeros(pod, gaps) }, bytes: 0 };
}

/** Adds a last run for each step whose containers need it. A tenant's containers count as the app's. */
export function withZeroRequests(
  stage: Stage,
  attributes: Attributes,
  runs: readonly Run[],
  object: KubeObject,
): { runs: readonly Run[]; object: KubeObject } {
  if (attributes.key !== POD_CREATION || stage.actsForClient) return { runs, object };
  // A step may match only until it has added its container.
  const latest = new Map(
    runs
      .filter(({ step, result }) => step.mutator.injectedContainers && 'options' in result)
      .map((run) => [run.step, run]),
  );
  for (const run of latest.values()) {
    const result = addZeros(run, object as Pod, attributes);
    if (result) runs = [...runs, { ...run, result }];
    if (result?.outcome === 'changed') object = result.edit.after;
  }
  return { runs, object };
}
