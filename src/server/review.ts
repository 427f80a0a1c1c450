// From the bytes of a body to an admission request that the engine can trust the shape of.
import * as z from 'zod';
import type { AdmissionRequest } from '../kube/admission.ts';
import { formatPath, isRecord } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { LIMITS, MIB, Refusal } from './limits.ts';

export interface Review {
  readonly apiVersion: string;
  readonly request: AdmissionRequest;
}

/**
 * The request's namespace, from the first bytes of a review. The API server writes it before the objects. In a JSON
 * string the quotes would be escaped, so no name can pose as it. Empty if it is not there.
 */
export function namespaceIn(head: Buffer): string {
  return /"namespace":"([a-z0-9-]{1,63})"/.exec(head.toString('latin1'))?.[1] ?? '';
}

/** About the most that each takes on the heap: a map or a list, a key, and a scalar with its place in either. */
export const HEAP_BYTES = { collection: 64, key: 40, entry: 24 } as const;

function tooManyValues(what: string, limit: number): Refusal {
  return new Refusal(413, `${what} holds too many values: parsed, they would pass the limit of ${limit / MIB} MiB`);
}

/** The memory that parsing a body would take. It refuses one that is too deep or too dense before any is spent. */
export function estimateMemory(body: Buffer): number {
  // Local, so that the compiler can fold them into this loop over every byte.
  const [QUOTE, COMMA, COLON, OPEN, BACKSLASH, CLOSE] = [0x22, 0x2c, 0x3a, 0x7b, 0x5c, 0x7d];
  const { collection, key, entry } = HEAP_BYTES;
  const { length } = body;
  let depth = 0;
  let bytes = 0;
  for (let at = 0; at < length; at++) {
    let byte = body[at]!;
    if (byte === QUOTE) {
      while (++at < length && (byte = body[at]!) !== QUOTE) if (byte === BACKSLASH) at++;
    } else if (byte === COLON) {
      bytes += key;
    } else if (byte === COMMA) {
      if ((bytes += entry) > LIMITS.valueBytes) break;
      // A square bracket differs from its curly one in this bit only.
    } else if ((byte | 0x20) === OPEN) {
      bytes += collection;
      if (++depth > LIMITS.depth) throw new Refusal(400, `the body is nested more than ${LIMITS.depth} levels deep`);
    } else if ((byte | 0x20) === CLOSE) {
      depth--;
    }
  }
  if (bytes > LIMITS.valueBytes) throw tooManyValues('the body', LIMITS.valueBytes);
  return length + bytes;
}

/** Objects are passed on as they are, since a mutating webhook may get invalid ones. Only their frame is checked. */
function isKubeObject(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { metadata } = value;
  const maps = isRecord(metadata) ? [metadata.labels, metadata.annotations] : [metadata];
  return maps.every((map) => map == null || isRecord(map));
}

const kubeObject = z
  .custom<KubeObject>(isKubeObject, { error: 'must be an object, as must its metadata, labels and annotations' })
  .nullish();
const group = z.string().default('');

const reviewSchema = z.object({
  apiVersion: z.enum(['admission.k8s.io/v1', 'admission.k8s.io/v1beta1']),
  kind: z.literal('AdmissionReview'),
  // Loose, because expressions may read fields that are not named here, such as `requestKind`.
  request: z.looseObject({
    uid: z.string().min(1).max(256),
    kind: z.object({ group, version: z.string(), kind: z.string() }),
    resource: z.object({ group, version: z.string(), resource: z.string() }),
    subResource: z.string().optional(),
    name: z.string().optional(),
    namespace: z.string().optional(),
    operation: z.enum(['CREATE', 'UPDATE', 'DELETE', 'CONNECT']),
    userInfo: z
      .looseObject({
        username: z.string().optional(),
        // Not `z.array`, which would describe each one of a million faults.
        groups: z
          .custom<string[]>((value) => Array.isArray(value) && value.every((item) => typeof item === 'string'), {
            error: 'must be a list of strings',
          })
          .optional(),
      })
      .default(() => ({})),
    object: kubeObject,
    oldObject: kubeObject,
    dryRun: z.boolean().optional(),
  }),
});

const utf8 = new TextDecoder('utf-8', { fatal: true });

function parseJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch {
    // The parser's own message quotes the body.
    throw new Refusal(400, 'the body is not JSON in UTF-8');
  }
}

function malformed(path: readonly PropertyKey[], fault: string): Refusal {
  return new Refusal(400, `not an AdmissionReview: ${formatPath(path) || 'the body'}: ${fault}`);
}

function entriesIn(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isRecord(value) ? Object.keys(value).length : 0;
}

/** Any tenant can have the API server send such a pod, since it is validated only after us. */
function refuseCrowdedPod({ metadata, spec }: KubeObject, growth: number): void {
  const { containers, initContainers, ephemeralContainers } = isRecord(spec) ? spec : {};
  if (entriesIn(containers) + entriesIn(initContainers) + entriesIn(ephemeralContainers) > growth * LIMITS.containers)
    throw new Refusal(413, `the pod has more than the limit of ${LIMITS.containers} containers`);
  const fields: unknown[] = [metadata, spec].flatMap((part) => (isRecord(part) ? Object.values(part) : []));
  if (fields.some((field) => entriesIn(field) > growth * LIMITS.podFieldEntries))
    throw new Refusal(413, `a field of the pod has more than the limit of ${LIMITS.podFieldEntries} entries`);
}

/**
 * Throws a `Refusal`.
 *
 * @param memory what `estimateMemory` has given for the body
 */
export function parseReview(body: Uint8Array, memory: number): Review {
  const { data: review, error } = reviewSchema.safeParse(parseJson(body));
  if (!review) throw malformed(error.issues[0]?.path ?? [], error.issues[0]?.message ?? '');
  const { operation, resource, object } = review.request;
  if (!object && (operation === 'CREATE' || operation === 'UPDATE'))
    throw malformed(['request', 'object'], `a ${operation} needs one`);
  // What can be created must be possible to update.
  const isCreation = operation === 'CREATE';
  if (isCreation && memory - body.length > LIMITS.createdValueBytes)
    throw tooManyValues('the new object', LIMITS.createdValueBytes);
  // Each entry takes more than two bytes, so an ordinary pod need not be counted.
  if (object && resource.resource === 'pods' && body.length > 2 * LIMITS.containers)
    refuseCrowdedPod(object, isCreation ? 1 : LIMITS.podGrowth);
  return review;
}
