// Giving a pod references to secrets.
import * as z from 'zod';
import type { Context } from '../../src/engine/mutator.ts';
import { own } from '../../src/kube/json.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { MIRROR_ANNOTATION } from '../../src/kube/pod.ts';
import { dnsSubdomain } from '../../src/kube/schemas.ts';

/** Why the API server would refuse the pod if it referred to a secret or a token, whoever its creator is. */
export function whySecretsForbidden({ metadata }: Pod): string | undefined {
  if (own(metadata?.annotations, MIRROR_ANNOTATION) === undefined) return undefined;
  return `a pod with the annotation ${MIRROR_ANNOTATION} cannot refer to secrets or tokens; remove the annotation`;
}

/** Whether containers, volumes or variables refer to one. A quote inside a JSON string is escaped, so only keys can match. */
export function refersToSecrets(parts: unknown): boolean {
  return /"(secret(Name|Ref|KeyRef)?|nodePublishSecretRef|serviceAccountToken)":/.test(JSON.stringify(parts));
}

/** Secrets' names, written bare or as a pod spec has them. */
export const pullSecretNames = z.array(
  z
    .union([dnsSubdomain, z.strictObject({ name: dnsSubdomain })])
    .transform((entry) => (typeof entry === 'string' ? entry : entry.name)),
);

/** For a new pod only: `imagePullSecrets` cannot change later. */
export function addPullSecrets(pod: Pod, names: readonly string[], context: Context): void {
  if (names.length === 0) return;
  const forbidden = whySecretsForbidden(pod);
  if (forbidden) return context.warn(`no pull secret was added: ${forbidden}`);
  const { spec } = pod;
  for (const name of names) {
    if (!spec.imagePullSecrets?.some((secret) => secret.name === name)) (spec.imagePullSecrets ??= []).push({ name });
  }
}
