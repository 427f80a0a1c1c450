// Giving a pod references to secrets.
import * as z from 'zod';
import { own } from '../../src/kube/json.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { MIRROR_ANNOTATION } from '../../src/kube/pod.ts';
import { dnsSubdomain } from '../../src/kube/schemas.ts';

/** Why the API server would refuse the pod if it referred to a secret or a token, whoever its creator is. */
export function secretsBarred({ metadata }: Pod): string | undefined {
  if (own(metadata?.annotations, MIRROR_ANNOTATION) === undefined) return undefined;
  return `a pod with the annotation ${MIRROR_ANNOTATION} cannot refer to secrets or tokens; remove the annotation`;
}

/** Whether containers, volumes or variables do so. A quote inside a JSON string is escaped, so only keys can match. */
export function refersToSecrets(parts: unknown): boolean {
  return /"(secret(Name|Ref|KeyRef)?|nodePublishSecretRef|serviceAccountToken)":/.test(JSON.stringify(parts));
}

/** Secrets' names, written bare or as a pod spec has them. */
export const pullSecretNames = z.array(
  z.union([dnsSubdomain, z.strictObject({ name: dnsSubdomain })]).transform((entry) => {
    return typeof entry === 'string' ? entry : entry.name;
  }),
);

/** On CREATE only: the list cannot change later. */
export function addPullSecrets(pod: Pod, names: readonly string[], warn: (message: string) => void): void {
  if (names.length === 0) return;
  const barred = secretsBarred(pod);
  if (barred) return warn(`no pull secret was added: ${barred}`);
  const { spec } = pod;
  for (const name of names) {
    if (!spec.imagePullSecrets?.some((secret) => secret.name === name)) (spec.imagePullSecrets ??= []).push({ name });
  }
}
