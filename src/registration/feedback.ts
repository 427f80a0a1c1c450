// The requests that feedback on apply needs. The chart takes the constants from its generated table.
import type { Workloads } from '../engine/config.ts';
import { resolveHandles, type Handle, type Target } from '../engine/handles.ts';
import type { WorkloadKinds } from '../kube/model/overlay/workloads.ts';

/** `kubectl apply` waits this long for each workload while no replica answers. */
export const FEEDBACK_TIMEOUT_SECONDS = 5;

/** A Deployment's ReplicaSets have had their feedback, and no person hears what a controller is told. */
export const NOT_CONTROLLED = {
  name: 'not-controlled',
  expression: '!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))',
};

/** A pod hears its own denial, but not that of a claim which a controller then makes for it. */
export const POD_HAS_CLAIMS = {
  name: 'pod-has-claims',
  expression: "request.kind.kind != 'Pod' || object.spec.?volumes.orValue([]).exists(volume, has(volume.ephemeral))",
};

/**
 * CEL for a change of the templates at a path, in the notation of Helm's `printf`. The first argument leads to the template
 * or the path's first `*`, and the second on from each entry there, so a change of an entry's `replicas` does not count.
 */
export const TEMPLATE_CHANGE = {
  plain: 'object%[1]s != oldObject%[1]s',
  wildcard:
    '[[object, oldObject].map(version, dyn(version%[1]s.orValue([])))' +
    '.map(all, dyn(type(all) == list ? all : all.map(key, all[key])).map(entry, entry%[2]s))]' +
    '.exists(both, both[0].exists(template, !(template in both[1])))',
};

function changeAt(pointer: string): string {
  // A number may be a list's position or a map's key, which CEL spells differently, so every entry there is watched.
  const general = pointer.replaceAll(/\/\d+(?=\/|$)/g, '/*');
  const [path = '', rest] = general.split('/*').map((part) => part.replaceAll(/\/([^/]+)/g, "[?'$1']"));
  const format = rest === undefined ? TEMPLATE_CHANGE.plain : TEMPLATE_CHANGE.wildcard;
  return format.replaceAll('%[1]s', path).replace('%[2]s', rest ?? '');
}

/** By API resource, the paths of its templates as a config writes them. */
export function templatePathsOf(kinds: WorkloadKinds): Record<string, string[]> {
  return Object.fromEntries(
    Object.values(kinds).map(({ apiResource, templates }) => [
      apiResource,
      templates.map((path) => `/${path.join('/')}`),
    ]),
  );
}

/** No targets, unless a step takes new pods or claims. */
export function feedbackRequests(
  workloads: Workloads,
  ofSteps: readonly Target[],
): {
  targets: Target[];
  matchConditions: { name: string; expression: string }[];
} {
  const isForetold = (name: string): boolean =>
    workloads.feedback !== 'off' &&
    ofSteps.some(({ operation, resource, subresource }) => operation === 'CREATE' && !subresource && resource === name);
  const takesClaims = isForetold('persistentvolumeclaims');
  const paths = takesClaims || isForetold('pods') ? templatePathsOf(workloads.kinds) : {};
  const handles: Handle[] = [
    { resources: Object.keys(paths), operations: ['CREATE', 'UPDATE'] },
    { resources: takesClaims ? ['pods'] : [], operations: ['CREATE'] },
  ];
  const changes = [...new Set(Object.values(paths).flat())].sort().map(changeAt);
  return {
    targets: resolveHandles(handles, ['validate'], {}),
    // A kind has nothing at the other kinds' paths, so one condition serves all.
    matchConditions: [
      NOT_CONTROLLED,
      ...(takesClaims ? [POD_HAS_CLAIMS] : []),
      { name: 'new-template', expression: ['oldObject == null', ...changes].join(' || ') },
    ],
  };
}
