// Requests and limits that the API server refuses together, and how one of them gives way.
import { countKeys, own } from './json.ts';
import { containersTotal } from './model/overlay/defaults.ts';
import { isExtendedResource, isHugePages } from './names.ts';
import type { Container, Pod } from './objects.ts';
import { QOS_RESOURCES, runningContainers } from './pod.ts';
import { exceeds } from './quantity.ts';

export type Side = 'requests' | 'limits';

const SIDES = ['limits', 'requests'] as const;

/** The resources whose request is above their limit, or differs from it where it may not. */
export function requestLimitConflicts({ resources }: Container): string[] {
  const { requests, limits } = resources ?? {};
  if (!requests || !limits) return [];
  return Object.keys(limits).filter((name) => {
    const [request, limit] = [own(requests, name), limits[name]];
    return exceeds(request, limit) || ((isHugePages(name) || isExtendedResource(name)) && exceeds(limit, request));
  });
}

/** Makes the two amounts of a resource equal. The side that gives way takes the other's. */
export function giveWay({ resources = {} }: Container, name: string, side: Side): void {
  resources[side]![name] = resources[side === 'limits' ? 'requests' : 'limits']![name]!;
}

/** The resources of which the containers have more than `spec.resources` allows. */
export function podLevelConflicts(pod: Pod): string[] {
  if (!pod.spec.resources) return [];
  const { requests, limits } = pod.spec.resources;
  return Object.keys({ ...requests, ...limits }).filter((name) => {
    const [limit, total] = [own(limits, name), containersTotal(pod.spec, name)];
    const isAbove = ({ resources }: Container): boolean => exceeds(own(resources?.limits, name), limit);
    return exceeds(total, own(requests, name)) || exceeds(total, limit) || runningContainers(pod).some(isAbove);
  });
}

/** Leaves these resources to `spec.resources`, by removing those of the container's amounts that may give way. */
export function leaveToPod(
  { resources }: Container,
  names: readonly string[],
  mayGiveWay: (side: Side, name: string) => boolean,
): void {
  if (!resources || names.length === 0) return;
  const remove = (name: string): void => {
    for (const side of SIDES) if (mayGiveWay(side, name)) delete resources[side]?.[name];
  };
  names.forEach(remove);
  // The API server refuses huge pages without cpu or memory beside them.
  const left = Object.keys({ ...resources.requests, ...resources.limits });
  if (!QOS_RESOURCES.some((name) => left.includes(name))) left.filter(isHugePages).forEach(remove);
  for (const side of SIDES) if (countKeys(resources[side] ?? {}) === 0) delete resources[side];
}
