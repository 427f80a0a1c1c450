// What a client can make a replica hold. Together they fit a memory limit of 512Mi; docs/operations.md states them.

export const MIB = 2 ** 20;

export const LIMITS = {
  /** The API server takes 3 MiB, but sends old and new, with `<` as six bytes: a real review reached 25 MB. */
  bodyBytes: 32 * MIB,
  /** The engine recurses. */
  depth: 500,
  /** What a review's values take once parsed. Bytes alone bound nothing: 25 MB of `[{},{},…]` parse to half a gigabyte. */
  valueBytes: 61 * MIB,
  /** Less than half, since an update has the object twice, and may add to it. */
  createdValueBytes: 28 * MIB,
  /** A step's work and its patch grow with the containers, and 3 MiB hold a million empty ones. */
  containers: 10_000,
  /** Labels, volumes, tolerations and the like: the steps go through these one by one. */
  podFieldEntries: 50_000,
  /** How many times those two limits an updated pod may have, since admission and the update add to what was created. */
  podGrowth: 1.1,
  /** Small and large reviews have pools of their own, so that pods never wait behind huge ConfigMaps. */
  smallBytes: MIB,
  /** A review is a body until it is parsed, and parsed until it is answered. */
  poolBytes: {
    bodies: { small: 24 * MIB, large: 64 * MIB },
    parsed: { small: 16 * MIB, large: 112 * MIB },
    answers: 48 * MIB,
    /** Also the most for one review. */
    reads: 24 * MIB,
  },
  /** Of large reviews and answers, before it is collected. */
  garbageBytes: 32 * MIB,
  /** Of one namespace. Each keeps a connection's buffers while it waits for room. */
  waitingUploads: 8,
  /** How long a handshake, a body or a long answer may stand still. */
  stallMs: 10_000,
  /** For a body that keeps coming. The API server never waits longer. */
  uploadMs: 30_000,
  /** The API server keeps an idle connection for 90 s, and fails a request that meets our closing it. */
  idleMs: 100_000,
  connections: 2048,
} as const;

/** By HTTP status, the `reason` of a Kubernetes `Status`. kubectl prints it, and client libraries decide by it. */
export const STATUS_REASONS = {
  400: 'BadRequest',
  403: 'Forbidden',
  404: 'NotFound',
  405: 'MethodNotAllowed',
  408: 'Timeout',
  413: 'RequestEntityTooLarge',
  429: 'TooManyRequests',
  500: 'InternalError',
  503: 'ServiceUnavailable',
} as const;

/** An HTTP request that gets no verdict. Its message is logged, so it must not quote the body. */
export class Refusal extends Error {
  constructor(
    readonly code: keyof typeof STATUS_REASONS,
    message: string,
  ) {
    super(message);
  }

  /** The API server shows the message of a `Status` to its client, and nothing of any other body. */
  toStatus(): object {
    const { code, message } = this;
    return { apiVersion: 'v1', kind: 'Status', status: 'Failure', reason: STATUS_REASONS[code], message, code };
  }
}
