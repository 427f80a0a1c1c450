// Bytes in and bytes out, each within bounded time and memory.
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { LIMITS, MIB, Refusal } from './limits.ts';
import { namespaceIn } from './review.ts';
import type { Ticket } from './ticket.ts';

/** This much of a body is read before it gets room, to learn whose it is. */
const HEAD_BYTES = 4096;
/** An answer of this size fits the socket's buffers, whether the client reads it or not. */
const SHORT_ANSWER_LENGTH = 64 * 1024;

const NOTHING = Buffer.alloc(0);

function refuseOversize(bytes: number): void {
  if (bytes > LIMITS.bodyBytes)
    throw new Refusal(413, `the body is larger than the limit of ${LIMITS.bodyBytes / MIB} MiB`);
}

/** Reads the body, and calls `onLate` if it stalls or drags on. Returns a function that ends both. */
function readWithDeadline(incoming: IncomingMessage, onChunk: (chunk: Buffer) => void, onLate: () => void): () => void {
  const deadline = setTimeout(onLate, LIMITS.stallMs).unref();
  const lastExtension = performance.now() + LIMITS.uploadMs - LIMITS.stallMs;
  const onData = (chunk: Buffer): void => {
    if (performance.now() < lastExtension) deadline.refresh();
    onChunk(chunk);
  };
  incoming.on('data', onData).resume();
  return () => {
    clearTimeout(deadline);
    incoming.off('data', onData);
  };
}

/**
 * Reads on after `start`, until the body ends or is longer than `capacity`. It fills one buffer, since a list of chunks
 * would cost hundreds of bytes for each byte of a client that trickles.
 */
function readUpTo(incoming: IncomingMessage, start: Buffer, capacity: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let [buffer, size] = [start, start.length];
    const finish = (result: Buffer | Refusal): void => {
      stopReading();
      incoming.off('end', onEnd).off('close', onClose);
      if (result instanceof Refusal) reject(result);
      else resolve(result);
    };
    const onChunk = (chunk: Buffer): void => {
      if (size + chunk.length > capacity) {
        incoming.pause();
        return finish(size > 0 ? Buffer.concat([buffer.subarray(0, size), chunk]) : chunk);
      }
      if (buffer === start) start.copy((buffer = Buffer.allocUnsafe(capacity)));
      size += chunk.copy(buffer, size);
    };
    const onEnd = (): void => finish(buffer.subarray(0, size));
    const onClose = (): void => finish(new Refusal(400, 'the client left before it had sent the whole body'));
    const stopReading = readWithDeadline(incoming, onChunk, () => finish(new Refusal(408, 'the body came too slowly')));
    if (incoming.readableEnded) onEnd();
    else if (incoming.destroyed) onClose();
    else incoming.on('end', onEnd).on('close', onClose);
  });
}

/** Rejects with a `Refusal`. */
export async function receive(incoming: IncomingMessage, ticket: Ticket): Promise<Buffer> {
  const length = incoming.headers['content-length'];
  const declared = length === undefined ? undefined : Number(length);
  refuseOversize(declared ?? 0);
  let body = await readUpTo(incoming, NOTHING, HEAD_BYTES);
  ticket.belongsTo(namespaceIn(body.subarray(0, HEAD_BYTES)));
  for (;;) {
    refuseOversize(body.length);
    const isWhole = body.length === declared || incoming.readableEnded;
    // A body takes all of its room at once: refusing it halfway would waste the upload.
    const capacity = isWhole ? body.length : (declared ?? Math.min(16 * body.length, LIMITS.bodyBytes));
    await ticket.holdBody(capacity);
    if (!isWhole) body = await ticket.waitFor(readUpTo(incoming, body, capacity));
    if (body.length <= capacity) break;
  }
  incoming.resume();
  return body;
}

function writeHead(outgoing: ServerResponse, code: number, json: string): void {
  outgoing.writeHead(code, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(json) });
}

/**
 * A long answer needs room, since a small review can have a patch of megabytes, and throws a `Refusal` if there is none.
 * It returns a promise that resolves when it has left memory, read or not.
 */
export function send(outgoing: ServerResponse, json: string, ticket: Ticket): Promise<unknown> | undefined {
  const isLong = json.length > SHORT_ANSWER_LENGTH;
  if (isLong) {
    // Node holds the text, and its encrypted bytes beside it.
    ticket.holdAnswer(2 * json.length);
    // A TLS socket keeps the buffer of its longest write for as long as it is open.
    outgoing.setHeader('Connection', 'close');
  }
  writeHead(outgoing, 200, json);
  outgoing.end(json);
  if (!isLong || outgoing.closed) return undefined;
  const signal = AbortSignal.timeout(LIMITS.stallMs);
  return once(outgoing, 'close', { signal }).catch(() => outgoing.req.socket.destroy());
}

export function sendRefusal(outgoing: ServerResponse, refusal: Refusal): void {
  const { req: incoming } = outgoing;
  const { code } = refusal;
  const json = JSON.stringify(refusal.toStatus());
  if (code === 405) outgoing.setHeader('Allow', 'POST');
  if (code === 408) outgoing.setHeader('Connection', 'close');
  if (code === 429) outgoing.setHeader('Retry-After', '1');
  writeHead(outgoing, code, json);
  if (code === 408 || incoming.complete || incoming.destroyed) {
    incoming.resume();
    outgoing.end(json);
    return;
  }
  // The whole answer goes out now, but the rest of the body is read and dropped. Closing on a client that still sends
  // would reset the connection, and the API server retries a 429 but not a reset.
  outgoing.write(json);
  // One chunk for each iteration of the event loop, so that the dropped bodies do not slow the ones that were let in.
  const throttle = (): void => {
    incoming.pause();
    setImmediate(() => incoming.resume());
  };
  const stopReading = readWithDeadline(incoming, throttle, () => incoming.socket.destroy());
  incoming.once('end', () => {
    stopReading();
    outgoing.end();
  });
}
