// The rights that `sync --watch --apply` needs for a config. The chart's templates grant the same, and a test holds them
// to it.
import type { Right } from '../cluster/rights.ts';
import type { SyncedObject } from '../engine/config.ts';
import { valueAt } from '../kube/json.ts';
import { pluralOf } from '../kube/kinds.ts';
import { REFERENCED_RESOURCES } from '../kube/pod-references.ts';
import { REGISTRATIONS } from './install.ts';

const RBAC = 'rbac.authorization.k8s.io';
const WATCHING = ['get', 'list', 'watch'];

function rightsTo(verbs: readonly string[], subject: Omit<Right, 'verb'>): Right[] {
  return verbs.map((verb) => ({ ...subject, verb }));
}

/** RBAC lets nobody hand out a right that they lack, but with `escalate` or `bind`. */
function rightsToGrant({ target: { apiResource, name }, template }: SyncedObject): Right[] {
  if (apiResource === `roles.${RBAC}`) return rightsTo(['escalate'], { apiResource, name });
  if (apiResource !== `rolebindings.${RBAC}`) return [];
  const role = (field: string): string => String(valueAt(template?.tree, ['roleRef', field]));
  return rightsTo(['bind'], { apiResource: `${pluralOf(role('kind'))}.${RBAC}`, name: role('name') });
}

function rightsOfEntry(entry: SyncedObject, prune: boolean): Right[] {
  const { source, target } = entry;
  const { apiResource, name } = target;
  return [
    ...rightsTo([...WATCHING, 'create', 'patch', ...(prune ? ['delete'] : [])], { apiResource, name }),
    ...(source && source.name !== name ? rightsTo(WATCHING, { apiResource, ...source }) : []),
    ...(prune && REFERENCED_RESOURCES.includes(apiResource) ? rightsTo(['list'], { apiResource: 'pods' }) : []),
    ...rightsToGrant(entry),
  ];
}

/** @param install the name of the webhook configuration */
export function syncRightsOf(entries: readonly SyncedObject[], install: string, prune: boolean): Right[] {
  return [
    ...rightsTo(WATCHING, { apiResource: 'namespaces' }),
    ...rightsTo(WATCHING, { apiResource: REGISTRATIONS, name: install }),
    ...entries.flatMap((entry) => rightsOfEntry(entry, prune)),
  ];
}
