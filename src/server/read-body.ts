// The objects that steps read stay in memory until the review is answered, and a tenant decides how large they are.
import { estimateMemory } from './review.ts';
import type { Ticket } from './ticket.ts';

/** A longer answer is taken in and parsed in the namespace's turns. */
const SHORT_BYTES = 64 * 1024;

/** Parses an answer of the API server, within the ticket's room for reads. */
export async function readBody(body: AsyncIterable<Buffer>, ticket: Ticket): Promise<unknown> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    ticket.holdRead(chunk.length);
    chunks.push(chunk);
    if ((length += chunk.length) > SHORT_BYTES) await ticket.takeTurn('light');
  }
  if (length > SHORT_BYTES) await ticket.takeTurn('light');
  const whole = Buffer.concat(chunks);
  ticket.holdRead(estimateMemory(whole) - length);
  return JSON.parse(whole.toString());
}
