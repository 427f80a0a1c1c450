// The requests and limits that a namespace's LimitRanges give a container that lacks them.
import type { V1LimitRangeSpec } from '@kubernetes/client-node';
import type { Container, KubeObject, StringMap } from './objects.ts';

export type ResourceDefaults = Readonly<Record<'limits' | 'requests', StringMap>>;

/** Of a LimitRange's entries the last has its way, and of several LimitRanges the first. Undefined if none has defaults. */
export function resourceDefaultsOf(limitRanges: readonly KubeObject[]): ResourceDefaults | undefined {
  let [limits, requests]: [StringMap, StringMap] = [{}, {}];
  for (const { spec } of limitRanges.toReversed()) {
    for (const entry of (spec as V1LimitRangeSpec | undefined)?.limits ?? []) {
      if (entry.type !== 'Container') continue;
      // The API server fills a LimitRange's own gaps from its bounds, which a manifest has yet to go through.
      const own = { ...entry.max, ...(entry as { default?: StringMap }).default };
      limits = { ...limits, ...own };
      requests = { ...requests, ...entry.min, ...own, ...entry.defaultRequest };
    }
  }
  return Object.keys(requests).length > 0 ? { limits, requests } : undefined;
}

/** A copy of the container with the defaults for the amounts that it lacks. */
export function withMissingAmounts(container: Container, defaults: Partial<ResourceDefaults>): Container {
  const resources = { ...container.resources };
  for (const section of ['limits', 'requests'] as const) {
    const values = { ...defaults[section], ...resources[section] };
    if (Object.keys(values).length > 0) resources[section] = values;
  }
  return { ...container, resources };
}
