import { matchesAnyGlob } from '../kube/glob.ts';
import { own } from '../kube/json.ts';
import { nameOf } from '../kube/kinds.ts';
import { formatRequirement, meetsRequirement, type Requirement } from '../kube/label-selector.ts';
import type { KubeObject, StringMap } from '../kube/objects.ts';
import { listSome, quote } from '../kube/text.ts';
import { formatTime } from '../kube/time.ts';
import { namespaceNameOf, namespaceOf, type Scope } from './attributes.ts';
import { mayRead, type Expression } from './expression.ts';
import { limitBehind, StepFailure } from './failure.ts';
import { workloadIn } from './workload.ts';

/** Why a step does not apply, worded only on demand: the webhook has no use for the reasons of the many steps that do not match. */
export type Reason = () => string;

export interface Exemption {
  readonly outcome: 'exempt';
  readonly reason: Reason;
  /** What the client, the log and the audit log are told of a StepException, which no review of the config has seen. */
  readonly notice?: string;
}

/** One entry of `match`, `except` or `enforceIn`. All of its clauses must hold. */
export interface MatchEntry {
  readonly namespaces?: readonly string[];
  readonly namespaceSelector?: readonly Requirement[];
  readonly names?: readonly string[];
  readonly percent?: number;
  readonly objectSelector?: readonly Requirement[];
  readonly annotations?: StringMap;
  readonly users?: readonly string[];
  readonly groups?: readonly string[];
  readonly when?: Expression;
  readonly reason?: string;
  readonly until?: Date;
  /** The name of the StepException that it comes from. */
  readonly exception?: string;
  /** Where an entry of a top-level `except` stands. Those follow each step's own. */
  readonly origin?: { readonly file: string; readonly index: number };
}

export function mayReadNamespace({ namespaceSelector, when }: MatchEntry): boolean {
  return !!(namespaceSelector ?? when);
}

export function mayReadObject({ names, percent, objectSelector, annotations, when }: MatchEntry): boolean {
  return (names ?? percent ?? objectSelector ?? annotations ?? when) !== undefined;
}

/** A `generateName` counts beside the name, so that the answer stays the same once the API server has made one of it. */
function nameMismatch(globs: readonly string[], object: KubeObject): Reason | undefined {
  const { name, generateName } = object.metadata ?? {};
  if ([name, generateName].some((text) => text && matchesAnyGlob(globs, text))) return undefined;
  return () => `names wants ${listSome(globs)}, and saw ${quote(nameOf(object))}`;
}

export function percentMismatch({ percent }: MatchEntry, scope: Scope): Reason | undefined {
  if (percent === undefined) return undefined;
  const { kind, name, bucket } = workloadIn(scope);
  if (bucket < percent) return undefined;
  return () => `percent wants a bucket below ${percent}, and ${quote(`${kind}/${name}`)} has ${bucket}`;
}

function selectorMismatch(
  clause: string,
  requirements: readonly Requirement[],
  object: KubeObject,
): Reason | undefined {
  const labels = object.metadata?.labels;
  const unmet = requirements.find((requirement) => !meetsRequirement(requirement, labels));
  return unmet && (() => `${clause} wants ${formatRequirement(unmet)}, and saw ${quote(own(labels, unmet.key))}`);
}

function annotationMismatch(wanted: StringMap, object: KubeObject): Reason | undefined {
  for (const [key, value] of Object.entries(wanted)) {
    const seen = own(object.metadata?.annotations, key);
    if (seen === undefined || (value !== '*' && seen !== value)) {
      return () => `annotations wants ${key}=${quote(value)}, and saw ${quote(seen)}`;
    }
  }
  return undefined;
}

function conditionMismatch(when: Expression, change: Scope, version: Scope): Reason | undefined {
  // A condition that compares the two versions is about the change, and means nothing for the old version alone.
  const result = when.evaluate(mayRead(when, ['oldObject']) ? change : version);
  if (typeof result !== 'boolean')
    throw new StepFailure(`when: ${when.source} is not true or false`, `it gave ${quote(result)}`);
  return result ? undefined : () => `when: ${when.source} is false`;
}

/** The first clause that does not hold. Clauses that can fail come last, so that the others may decide first. */
function entryMismatch(entry: MatchEntry, scope: Scope, object: KubeObject): Reason | undefined {
  const { namespaces, names, users, groups, objectSelector, annotations, namespaceSelector, when } = entry;
  const version = object === scope.object ? scope : { ...scope, object };
  const { request } = scope.attributes;
  const namespaceName = namespaceNameOf(version);
  if (namespaces && !matchesAnyGlob(namespaces, namespaceName)) {
    return () => `namespaces wants ${listSome(namespaces)}, and saw ${quote(namespaceName)}`;
  }
  if (users && !matchesAnyGlob(users, request.userInfo.username ?? '')) {
    return () => `users wants ${listSome(users)}, and saw ${quote(request.userInfo.username)}`;
  }
  if (groups && !request.userInfo.groups?.some((group) => matchesAnyGlob(groups, group))) {
    return () => `groups wants ${listSome(groups)}, and saw ${quote(request.userInfo.groups)}`;
  }
  return (
    (names && nameMismatch(names, object)) ??
    percentMismatch(entry, version) ??
    (objectSelector && selectorMismatch('objectSelector', objectSelector, object)) ??
    (annotations && annotationMismatch(annotations, object)) ??
    (namespaceSelector && selectorMismatch('namespaceSelector', namespaceSelector, namespaceOf(version))) ??
    (when && conditionMismatch(when, scope, version))
  );
}

/** On UPDATE, entries are held against the stored object too. */
function versionsOf({ attributes, object, oldObject }: Scope): KubeObject[] {
  return oldObject && attributes.request.operation === 'UPDATE' ? [object, oldObject] : [object];
}

/** Why no entry holds for any version, or undefined if one does. An error is thrown only if none holds. */
export function mismatch(
  entries: readonly MatchEntry[],
  scope: Scope,
  versions = versionsOf(scope),
): Reason | undefined {
  // The usual case, which a large config meets hundreds of times a request.
  if (entries.length === 1 && versions.length === 1) return entryMismatch(entries[0]!, scope, versions[0]!);
  const reasons: Reason[] = [];
  const errors: unknown[] = [];
  for (const entry of entries) {
    for (const object of versions) {
      try {
        const reason = entryMismatch(entry, scope, object);
        if (!reason) return undefined;
        reasons.push(reason);
      } catch (error) {
        errors.push(error);
      }
    }
  }
  // An entry that was cut short might have held, and the limit has a verdict of its own.
  if (errors.length > 0) throw errors.find(limitBehind) ?? errors[0];
  return () => [...new Set(reasons.map((reason) => reason()))].join('; ');
}

/** Whether `namespaces` alone rules out every entry, as it does for most steps of a large config. */
export function isForOtherNamespaces(entries: readonly MatchEntry[], scope: Scope): boolean {
  const name = namespaceNameOf(scope);
  for (const { namespaces } of entries) if (!namespaces || matchesAnyGlob(namespaces, name)) return false;
  return true;
}

export function hasExpired({ until }: MatchEntry, { attributes }: Scope): boolean {
  return !!until && attributes.now >= until;
}

function exempts(entry: MatchEntry, scope: Scope, object: KubeObject): boolean {
  if (hasExpired(entry, scope)) return false;
  try {
    return !entryMismatch(entry, scope, object);
  } catch {
    // Otherwise a tenant could gain an exemption by making its expression fail.
    return false;
  }
}

export const CLAUSES = [
  'namespaces',
  'namespaceSelector',
  'names',
  'percent',
  'objectSelector',
  'annotations',
  'users',
  'groups',
  'when',
] as const;

function describeEnd({ until }: MatchEntry): string {
  return until ? ` until ${formatTime(until)}` : '';
}

function describeExemption(entry: MatchEntry, entries: readonly MatchEntry[], scope: Scope): string {
  const { origin, exception, reason } = entry;
  const clauses = CLAUSES.filter((clause) => entry[clause] !== undefined).map((clause) =>
    clause === 'namespaces' ? `namespaces (${namespaceNameOf(scope)})` : clause,
  );
  const place = origin ? `except[${origin.index}] of ${origin.file}` : `except[${entries.indexOf(entry)}]`;
  const name = exception === undefined ? place : `StepException ${quote(exception)}`;
  return `${name} holds by ${clauses.join(' and ')}${describeEnd(entry)}${reason ? `: ${reason}` : ''}`;
}

/** Why every version is exempt, or undefined if one is not. */
export function exemption(
  entries: readonly MatchEntry[],
  scope: Scope,
  versions = versionsOf(scope),
): Exemption | undefined {
  let found: MatchEntry | undefined;
  for (const object of versions) {
    const entry = entries.find((candidate) => exempts(candidate, scope, object));
    if (!entry) return undefined;
    if (found?.exception === undefined) found = entry;
  }
  if (!found) return undefined;
  const reason = (): string => describeExemption(found, entries, scope);
  if (found.exception === undefined) return { outcome: 'exempt', reason };
  return {
    outcome: 'exempt',
    reason,
    notice: `exempted by StepException ${quote(found.exception)}${describeEnd(found)}`,
  };
}
