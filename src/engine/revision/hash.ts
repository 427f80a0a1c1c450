// A 32-bit hash in plain JavaScript. A pod needs dozens of tiny ones, and one call of node:crypto costs more than ten of them.
// It need not be cryptographic: no restriction rests on it, and what must stay secret is never hashed.
import { isRecord } from '../../kube/json.ts';

/** MurmurHash3's finalizer, so that sums of hashes do not cancel out. */
export function mix(seed: number, value: number): number {
  let hash = (Math.imul(seed, 0x9e3779b1) + value + 1) | 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** FNV-1a. */
export function hashText(seed: number, text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mix(seed, hash);
}

/**
 * The order of a map's keys plays no part.
 *
 * @param isLeftOut whether only the place of a scalar is hashed, and not its value
 */
export function hashJson(seed: number, value: unknown, isLeftOut?: (scalar: unknown) => boolean): number {
  if (Array.isArray(value)) return value.reduce<number>((hash, item) => hashJson(hash, item, isLeftOut), mix(seed, 1));
  if (!isRecord(value)) return isLeftOut?.(value) ? mix(seed, 2) : hashText(seed, String(value));
  let sum = 0;
  for (const key in value) sum = (sum + hashJson(hashText(0, key), value[key], isLeftOut)) | 0;
  return mix(seed, sum);
}
