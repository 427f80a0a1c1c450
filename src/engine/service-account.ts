// The API server gives a pod its ServiceAccount's token and pull secrets before any webhook runs, and never takes them
// back. Where a step names another account or turns the token off, the pod becomes what it would be had the client done so.
import { suppliedByAdmission } from '../kube/authorship.ts';
import { jsonEqual } from '../kube/json.ts';
import type { KubeObject, Pod, PodSpec, ServiceAccount } from '../kube/objects.ts';
import { accountNameOf } from '../kube/pod.ts';
import { quote } from '../kube/text.ts';
import { setTokenVolume, suppliedTokenVolume } from '../kube/token-volume.ts';
import type { Scope } from './attributes.ts';
import { produce } from './draft.ts';
import { POD_CREATION, type DeclaredRead } from './handles.ts';
import type { Context } from './mutator.ts';
import { orThrow, ReadFailure } from './snapshot.ts';

export const ACCOUNT_READ = { apiResource: 'serviceaccounts', verb: 'get' } as const satisfies DeclaredRead;

/** Throws a `ReadFailure`. A missing account counts as a plain one: the API server refuses its pods. */
function readAccount(name: string, { attributes: { cluster, request } }: Scope): ServiceAccount {
  return orThrow(cluster.get({ ...ACCOUNT_READ, namespace: request.namespace ?? '', name })) ?? {};
}

/** Removes the token that admission has mounted, or restores it, which the API server does not after its second round. */
function followToken(pod: Pod, received: Pod, scope: Scope): void {
  const name = suppliedTokenVolume(received);
  if (name === undefined) return;
  const account = accountNameOf(pod.spec);
  const isMounted =
    pod.spec.automountServiceAccountToken ??
    (account === accountNameOf(received.spec) || readAccount(account, scope).automountServiceAccountToken !== false);
  if (isMounted && (scope.object as Pod).spec.volumes?.some((volume) => volume.name === name)) return;
  setTokenVolume(pod, name, isMounted ? received : undefined);
}

/** Puts the new account's pull secrets in the place of the old one's. A pod that was sent with its own gets neither's. */
function followPullSecrets(spec: PodSpec, received: Pod, scope: Scope): void {
  if (received.spec.imagePullSecrets?.length && !suppliedByAdmission(received, ['spec', 'imagePullSecrets'])) return;
  const secretsOf = (named: PodSpec): NonNullable<PodSpec['imagePullSecrets']> =>
    readAccount(accountNameOf(named), scope).imagePullSecrets ?? [];
  const before = (scope.object as Pod).spec;
  const wanted = secretsOf(spec);
  const replaced = new Set([...wanted, ...(before.imagePullSecrets ? secretsOf(before) : [])].map(({ name }) => name));
  const secrets = [...wanted, ...(spec.imagePullSecrets ?? []).filter(({ name }) => !replaced.has(name))];
  spec.imagePullSecrets = secrets.length > 0 ? secrets : undefined;
}

/** A step's result with the token and the pull secrets that its account and `automountServiceAccountToken` call for. */
export function withAccountFollowed(scope: Scope, after: KubeObject, context: Context): KubeObject {
  const { attributes, object, budget } = scope;
  const [before, { spec }] = [(object as Partial<Pod>).spec, after as Partial<Pod>];
  if (attributes.key !== POD_CREATION || !before || !spec) return after;
  // The API server would name `default` again, but not after its second round, and then refuses the token.
  if (before.serviceAccountName && !spec.serviceAccountName)
    return withAccountNamed(accountNameOf(spec), scope, after, context);
  const isSwapped = accountNameOf(spec) !== accountNameOf(before);
  if (!isSwapped && spec.automountServiceAccountToken === before.automountServiceAccountToken) return after;

  const received = attributes.request.object as Pod;
  const follow = (pod: Pod): void => {
    followToken(pod, received, scope);
    if (isSwapped) followPullSecrets(pod.spec, received, scope);
  };
  try {
    return produce(after as Pod, follow, budget);
  } catch (error) {
    if (!(error instanceof ReadFailure) || !isSwapped) throw error;
    const problem = `serviceAccountName was not set to ${quote(accountNameOf(spec))}, since Patchbay ${error.message}; let it get serviceaccounts`;
    // To replace the client's choice is a restriction, and the pod must not run with that account.
    if (!suppliedByAdmission(received, ['spec', 'serviceAccountName'])) context.deny(problem);
    context.warn(problem);
    return withAccountNamed(accountNameOf(before), scope, after, context);
  }
}

function withAccountNamed(name: string, scope: Scope, after: KubeObject, context: Context): KubeObject {
  const named = { ...after, spec: { ...(after as Pod).spec, serviceAccountName: name, serviceAccount: name } };
  return jsonEqual(named, scope.object) ? scope.object : withAccountFollowed(scope, named, context);
}
