import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { reserve, startFile } from './memory.ts';
import { readTextFile } from './text-file.ts';

export interface InputFile {
  /** The file's name in messages. */
  readonly file: string;
  /** Whether the file was found in a folder, and not named by the user. */
  readonly found: boolean;
  /** Throws an `InputError`. */
  read(): Promise<string>;
}

export const STANDARD_INPUT = '<stdin>';
/** The memory that a file takes besides its contents. */
const FILE_BYTES = 1000;

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
  // A folder that cannot be listed is returned as a file, so that reading it reports the cause.
  if (!entries) return [folder];
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(await filesUnder(path)));
    else if (/\.(ya?ml|json)$/i.test(entry.name)) files.push(path);
  }
  return files;
}

/** The files that arguments stand for: `-` is standard input, and a folder is all the YAML and JSON below it. */
export async function inputFiles(paths: readonly string[]): Promise<InputFile[]> {
  startFile();
  const inputs: InputFile[] = [];
  for (const path of new Set(paths)) {
    if (path === '-') {
      inputs.push({ file: STANDARD_INPUT, found: false, read: () => readTextFile(STANDARD_INPUT, process.stdin) });
      continue;
    }
    const found = (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
    for (const file of found ? await filesUnder(path) : [path]) {
      reserve('command', FILE_BYTES);
      inputs.push({ file, found, read: () => readTextFile(file) });
    }
  }
  return inputs;
}
