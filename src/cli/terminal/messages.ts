// What commands write to standard error beside their output.
import { printable } from '../../kube/text.ts';

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`warning: ${warning}`);
}

interface Caveats {
  readonly notes: readonly string[];
  readonly unread: readonly { readonly resource: string; readonly reason: string }[];
}

/** A report's notes, and what it could not read of the cluster. The lines are safe to print. */
export function caveatLines({ notes, unread }: Caveats): string[] {
  return [...notes, ...unread.map(({ resource, reason }) => `Not read: ${resource}: ${reason}`)].map(printable);
}

/**
 * Shows one line on standard error, rewritten in place, if that is a terminal. An empty line clears it: do that before
 * printing anything else.
 */
export function showProgress(line: string): void {
  const { stderr } = process;
  if (stderr.isTTY && process.env.TERM !== 'dumb')
    stderr.write(`\r\u001b[K${printable(line).slice(0, (stderr.columns || 80) - 1)}`);
}
