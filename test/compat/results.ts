// What is recorded of a result: the verdict, the steps' outcomes and the object. Never the wording of a message.
import jsonPatch from 'fast-json-patch';
import { withoutRevision } from '../support/revision.ts';
import { digestOf } from './recording.ts';

/** Applies a patch. Its operations may change between releases, so only the object that they make is recorded. */
export function patched(object, patch = []) {
  return jsonPatch.applyPatch(structuredClone(object), structuredClone(patch), true).newDocument;
}

export function outcomesOf(steps) {
  const matched = steps.filter(({ outcome }) => outcome !== 'unmatched');
  return matched.map(({ name, outcome }) => `${name} ${outcome}`).join(', ');
}

/** One line, such as `allowed; object 3xQ_aB; labels changed`. */
export function summaryOf({ allowed, code, object, steps = [] }) {
  const verdict = allowed ? 'allowed' : ['denied', code ?? []].flat().join(' ');
  return [verdict, object && `object ${digestOf(withoutRevision(object))}`, outcomesOf(steps)]
    .filter(Boolean)
    .join('; ');
}

/** The exit status of a preview, and a line for each of its objects. */
export function summariesOf({ status, entries }) {
  const lines = entries.map((entry) => [`${entry.kind} ${entry.namespace}/${entry.name}`, summaryOf(entry)]);
  return { status, ...Object.fromEntries(lines) };
}

/** The series on a /metrics page, as `name{labels}` with sorted labels and their values, and each metric's type. */
export function metricsIn(text) {
  const types = Object.fromEntries([...text.matchAll(/^# TYPE (patchbay_\w+) (\w+)/gm)].map((line) => line.slice(1)));
  const series = {};
  for (const [, name, labels = '', value] of text.matchAll(/^(patchbay_\w+)(?:\{(.*)\})? (\S+)$/gm)) {
    if (/_(bucket|sum)$/.test(name)) continue;
    // A digest identifies a config within one release only.
    const sorted = labels
      .replace(/digest=".*?"/, 'digest')
      .split(',')
      .sort();
    if (name.endsWith('_seconds')) series[`${name}{${sorted}}`] = 'any';
    else if (Number(value) > 0) series[`${name}{${sorted}}`] = Number(value);
  }
  return { types, series };
}
