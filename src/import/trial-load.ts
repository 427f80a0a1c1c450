// Loads a part of the imported config as `check` would, so that what `import` writes is sure to load.
import { parseConfig } from '../config/load.ts';
import type { Config } from '../engine/config.ts';
import { API_VERSION } from '../steps/schema.ts';
import { formatFinding } from '../yaml/findings.ts';
import { InputError } from '../yaml/input-error.ts';

interface Refusal {
  /** The index of the entry of `steps`, `objects` or `except` that is at fault, if one is. */
  readonly index: number | undefined;
  /** The first problem. Its path starts inside that entry, or inside a step's options. */
  readonly reason: string;
}

export async function tryLoading(fields: object): Promise<{ config?: Config; refusal?: Refusal }> {
  try {
    return {
      config: await parseConfig(JSON.stringify({ apiVersion: API_VERSION, kind: 'Config', ...fields }), 'step'),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [problem] = error.problems;
    const { path, message } = problem!.finding ?? { path: [], message: problem!.message };
    const index = path[0] !== 'reads' && typeof path[1] === 'number' ? path[1] : undefined;
    const inside = index === undefined ? path : path.slice(path[2] === 'options' ? 3 : 2);
    return { refusal: { index, reason: formatFinding({ path: inside, message }) } };
  }
}
