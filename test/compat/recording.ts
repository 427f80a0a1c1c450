// Compares what the product does with what the release did.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import { ROOT } from '../support/processes.ts';

export const RELEASED = join(ROOT, 'test/compat/released');

/** Set by record.js, which also points the tests at the release. */
export const RECORDING = process.env.PATCHBAY_RECORD === '1';

export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
export const toYaml = (value) => stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false });

/** Gives what `released/FILE.yaml` holds under `key`. While recording, it first writes `value` there. */
export function recorded(file, key, value) {
  const path = join(RELEASED, `${file}.yaml`);
  const read = () => (existsSync(path) ? parse(readFileSync(path, 'utf8')) : {});
  if (RECORDING) writeFileSync(path, toYaml({ ...read(), [key]: value }));
  const released = read()[key];
  if (released === undefined) throw new Error(`${path} has no "${key}"; record it with test/compat/record.js`);
  return released;
}

/**
 * `actual` without the keys and list entries that `released` lacks. What is under a key named `object` stays whole,
 * since an addition to a user's object is a changed result.
 */
export function withoutAdditions(actual, released) {
  if (isMap(actual) && isMap(released)) {
    const kept = Object.entries(actual).filter(([key]) => Object.hasOwn(released, key));
    return Object.fromEntries(
      kept.map(([key, value]) => [key, key === 'object' ? value : withoutAdditions(value, released[key])]),
    );
  }
  if (!Array.isArray(actual) || !Array.isArray(released)) return actual;
  let next = 0;
  return released.flatMap((wanted) => {
    const found = actual.findIndex(
      (entry, index) => index >= next && isDeepStrictEqual(withoutAdditions(entry, wanted), wanted),
    );
    if (found >= 0) next = found;
    return next < actual.length ? [withoutAdditions(actual[next++], wanted)] : [];
  });
}

/** Expects all that `released/FILE.yaml` holds under `key`, and allows more. */
export function expectAsReleased(file, key, observed) {
  const actual = JSON.parse(JSON.stringify(observed));
  const released = recorded(file, key, actual);
  expect(withoutAdditions(actual, released)).toEqual(released);
}

/** A short hash that is the same for equal JSON values, whatever the order of their keys. */
export function digestOf(value) {
  const sorted = (_, part) =>
    isMap(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return createHash('sha256').update(JSON.stringify(value, sorted)).digest('base64url').slice(0, 6);
}
