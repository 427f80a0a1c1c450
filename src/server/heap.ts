// Keeps a replica's memory near what it uses. V8's defaults suit a process that has a machine to itself.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { LIMITS } from './limits.ts';

let gc: (() => void) | undefined;

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (gc ??= runInNewContext('gc') as () => void)();
}

/**
 * Left alone, V8 lets the heap grow to four times what stays before it collects. Its mid-tier compiler keeps 20 to 30 MB,
 * and gains nothing in a process that runs for days.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=25 --no-maglev');
  // The rate of growth holds only from the first full collection on.
  collectGarbage();
}

/**
 * What large reviews and answers have left. V8 would collect it too late: their buffers lie outside its heap, and its
 * incremental marking makes no progress during a long turn.
 */
export class Garbage {
  private bytes = 0;

  add(bytes: number): void {
    if (bytes > LIMITS.smallBytes) this.bytes += bytes;
  }

  /** It takes 20 ms or more, so only the turns of large requests call it. */
  collectIfPiledUp(): void {
    if (this.bytes < LIMITS.garbageBytes) return;
    this.bytes = 0;
    collectGarbage();
  }
}
