// Files that users keep, in a folder for each release. Every later release must open them, so they never change.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/processes.ts';
import { RECORDING, RELEASED } from './recording.ts';

export const STORED = join(ROOT, 'test/compat/stored');
export const LAST_RELEASE = readFileSync(join(RELEASED, 'commit'), 'utf8').slice(0, 7);

export const readStored = (release, name) => readFileSync(join(STORED, release, name), 'utf8');

/** The releases that left this file or folder. The last release always counts, so that recording can add it. */
export function releasesWith(name) {
  return readdirSync(STORED).filter((release) => release === LAST_RELEASE || existsSync(join(STORED, release, name)));
}

/** While recording, keeps the text that `write` gets from the release, unless that file is already stored. */
export async function store(name, write) {
  const path = join(STORED, LAST_RELEASE, name);
  if (!RECORDING || existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, await write());
}
