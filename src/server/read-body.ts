// The objects that steps read stay in memory until the review is answered, and a tenant decides how large they are.
import { estimateMemory } from './review.ts';
import type { Ticket } from './ticket.ts';

/** Parses an answer of the API server, within the ticket's room for reads. */
export async function readBody(body: AsyncIterable<Buffer>, ticket: Ticket): Promise<unknown> {
  const chunks: Buffer[] = [];
  for await (const chunk of body) {
    ticket.holdRead(chunk.length);
    chunks.push(chunk);
  }
  const whole = Buffer.concat(chunks);
  ticket.holdRead(estimateMemory(whole) - whole.length);
  return JSON.parse(whole.toString());
}
