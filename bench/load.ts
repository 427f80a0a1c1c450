// Load from wrk, which costs so little that it leaves a core to the server.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { exchange } from '../test/support/http.ts';
import { ROOT, run, scratchFolder } from '../test/support/processes.ts';
import { cpuMicroseconds } from './measure.ts';

const TURN_SECONDS = 2;

export function requireWrk() {
  if (spawnSync('wrk', ['--version']).error)
    throw new Error('this section takes its load from wrk, which is not on PATH; on Debian: apt-get install wrk');
}

/**
 * Posts `body` once, and gives the `response` for the caller to judge. `turn()` then posts it for two seconds, and
 * fails unless every answer is that one, byte for byte.
 */
export async function prepareLoad({ url, ca, child }, path, body, connections = 16, usualPauseMs = 0) {
  const first = await exchange(url + path, { ca, body });
  if (first.status !== 200) throw new Error(`${url}${path} answered ${first.status}: ${first.text}`);
  // The log still goes down a pipe, as in a container, but is not kept.
  child.stdout.removeAllListeners('data').resume();

  async function turn(pauseMs = usualPauseMs) {
    const folder = scratchFolder();
    try {
      const files = [folder.write('request', body), folder.write('answer', first.text)];
      const flags = ['-t1', `-c${connections}`, `-d${TURN_SECONDS}s`, '--timeout', '10s'];
      const script = ['-s', join(ROOT, 'bench/post.lua')];
      const before = cpuMicroseconds(child.pid);
      const { status, stdout, stderr } = await run('wrk', [
        ...flags,
        ...script,
        url + path,
        '--',
        ...files,
        `${pauseMs}`,
      ]);
      const cpu = cpuMicroseconds(child.pid) - before;
      if (status !== 0) throw new Error(`wrk failed:\n${stdout}${stderr}`);
      const { requests, failed } = JSON.parse(stdout.trim().split('\n').at(-1));
      if (failed > 0 || requests === 0)
        throw new Error(`${url}${path}: ${failed} wrong or lost of ${requests} answers`);
      return { requests, cpu: cpu / requests };
    } finally {
      folder.remove();
    }
  }
  return { response: first.body.response, turn, cpuPerRequest: async () => (await turn()).cpu };
}
