// Compares what happened with what a test expects.
import { REVISION_ANNOTATION } from '../engine/record.ts';
import {
  isRecord,
  jsonEqual,
  mapValues,
  own,
  setOwn,
  valueAt,
  withoutKey,
  withValueAt,
  type JsonRecord,
} from '../kube/json.ts';
import { recognizeAt } from '../kube/model/embedded.ts';
import { storedForm } from '../kube/model/stored-form.ts';
import { rootTypeOf, typeAt, type Type } from '../kube/model/types.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf, quote } from '../kube/text.ts';
import { expectsDenial, type Expectation } from './schema.ts';
import type { Observed } from './simulate.ts';

/** Matches each wanted entry with a different actual one that contains it, by bipartite matching. */
function matchEntries(actual: readonly unknown[], wanted: readonly unknown[], type: Type): Map<number, number> {
  const takenBy = new Map<number, number>();
  const place = (index: number, tried: Set<number>): boolean =>
    actual.some((entry, at) => {
      if (tried.has(at) || !jsonEqual(projectValue(entry, wanted[index], type, false), wanted[index])) return false;
      tried.add(at);
      const holder = takenBy.get(at);
      return (holder === undefined || place(holder, tried)) && !!takenBy.set(at, index);
    });
  for (const index of wanted.keys()) place(index, new Set());
  return new Map([...takenBy].map(([at, index]) => [index, at]));
}

/** The actual entries that match the wanted ones. Where none does, one of the same name shows what differs. */
function projectEntries(actual: readonly unknown[], wanted: readonly unknown[], type: Type): unknown[] {
  const found = matchEntries(actual, wanted, type);
  const free = new Set(actual.keys());
  for (const at of found.values()) free.delete(at);
  return wanted.flatMap((entry, index) => {
    const at =
      found.get(index) ?? [...free].find((other) => valueAt(actual[other], ['name']) === valueAt(entry, ['name']));
    if (at === undefined) return [];
    free.delete(at);
    return [projectValue(actual[at], entry, type, false)];
  });
}

function projectValue(actual: unknown, wanted: unknown, type: Type, whole: boolean): unknown {
  if (Array.isArray(actual) && Array.isArray(wanted)) {
    if (whole) return actual.map((entry, index) => projectValue(entry, wanted[index], typeAt(type, index), true));
    return wanted.length > 0 && wanted.every(isRecord) ? projectEntries(actual, wanted, typeAt(type, 0)) : actual;
  }
  if (type.name === 'Quantity' && actual != null && wanted != null) {
    return storedForm(actual, type) === storedForm(wanted, type) ? wanted : actual;
  }
  if (!isRecord(actual) || !isRecord(wanted)) return actual;
  const result: JsonRecord = {};
  for (const key of Object.keys(whole ? actual : wanted)) {
    const seen = own(actual, key);
    setOwn<unknown>(result, key, projectValue(seen, own(wanted, key), recognizeAt(type, key, seen), whole) ?? null);
  }
  return result;
}

/** The actual object, cut down to the shape of the wanted one unless `whole`. The two are equal if the test holds. */
export function project(actual: unknown, wanted: unknown, whole: boolean): unknown {
  return projectValue(actual, wanted, rootTypeOf(actual as KubeObject), whole);
}

export interface Failure {
  readonly headline: string;
  /** The denial or the warnings that there were. */
  readonly messages?: readonly string[];
  readonly values?: { readonly expected: unknown; readonly actual: unknown };
}

function differing(headline: string, expected: unknown, actual: unknown): Failure[] {
  return jsonEqual(expected, actual) ? [] : [{ headline, values: { expected, actual } }];
}

/** An expectation or an input may be a copy of a running pod. A simulated request gets no revision. */
function withoutRevision(object: unknown): unknown {
  const path = ['metadata', 'annotations'];
  const annotations = valueAt(object, path);
  if (!isRecord(annotations) || annotations[REVISION_ANNOTATION] === undefined) return object;
  return withValueAt(object, path, withoutKey(annotations, REVISION_ANNOTATION));
}

function verdictFailures(expect: Expectation, { allowed, message, object, input }: Observed): Failure[] {
  if (!allowed) {
    if (!expectsDenial(expect))
      return [{ headline: 'expected it to be allowed, but it was denied', messages: [message] }];
    if (message.includes(expect.denial ?? '')) return [];
    return [{ headline: `expected the denial to contain ${quote(expect.denial)}`, messages: [message] }];
  }
  if (expectsDenial(expect)) return [{ headline: 'expected a denial, but it was allowed' }];
  const { unchanged } = expect;
  const [contains, whole, result] = [expect.contains, expect.object, object].map(withoutRevision);
  return [
    ...(unchanged ? differing('expected no change', input, object) : []),
    ...(unchanged === false && jsonEqual(input, object) ? [{ headline: 'expected a change, but there was none' }] : []),
    ...(contains
      ? differing('the object lacks what it should contain', contains, project(result, contains, false))
      : []),
    ...(whole ? differing('the object differs', whole, project(result, whole, true)) : []),
  ];
}

/** As `project`, for each entry that is expected, or null if the namespace does not get it. A Secret has no data here. */
export function projectSynced(wanted: NonNullable<Expectation['objects']>, { synced }: Observed): typeof wanted {
  return mapValues(wanted, (fields, name) => {
    const object = synced.get(name)?.object;
    const shown = object?.kind === 'Secret' ? ['data', 'stringData'].reduce<JsonRecord>(withoutKey, object) : object;
    return shown ? (project(shown, fields ?? {}, false) as JsonRecord) : null;
  });
}

function syncedFailures({ objects = {} }: Expectation, observed: Observed): Failure[] {
  const failed = Object.keys(objects).flatMap((name) => {
    const error = observed.synced.get(name)?.error;
    return error ? { headline: `the object ${name} cannot be made`, messages: [messageOf(error)] } : [];
  });
  return failed.length > 0
    ? failed
    : differing("the namespace's objects differ", objects, projectSynced(objects, observed));
}

export function failuresOf(expect: Expectation, observed: Observed): Failure[] {
  const { warnings, steps } = observed;
  const failures = [...verdictFailures(expect, observed), ...syncedFailures(expect, observed)];
  const messages = warnings.length > 0 ? warnings : ['there were none'];
  if (expect.warnings?.length === 0 && warnings.length > 0)
    failures.push({ headline: 'expected no warnings', messages });
  for (const part of expect.warnings ?? []) {
    if (warnings.some((warning) => warning.includes(part))) continue;
    failures.push({ headline: `expected a warning that contains ${quote(part)}`, messages });
  }
  const outcomes = new Map(steps.map(({ name, outcome }) => [name, outcome]));
  for (const name of new Set([...outcomes.keys(), ...Object.keys(expect.steps ?? {})])) {
    // A tenant's step has no report for a request that it takes no part in.
    const outcome = outcomes.get(name) ?? 'unmatched';
    const wanted = own(expect.steps, name) ?? outcome;
    if (wanted !== outcome) failures.push({ headline: `expected step ${name} to be ${wanted}, but it was ${outcome}` });
  }
  return failures;
}
