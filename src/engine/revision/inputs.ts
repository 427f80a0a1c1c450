// The digests of what a step is given for a pod. They rest on nothing that another webhook, or another request, could change.
// Nor on a secret that the pod does not show: whoever reads a digest can test guesses against it.
import { credentialsIn, holdsCredential, isCredentialName } from '../../kube/credentials.ts';
import { isWithin, valueAt, type Path } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { readNamespace, type Scope } from '../attributes.ts';
import { cached } from '../cached.ts';
import type { Expression } from '../expression.ts';
import { hasExpired, isForOtherNamespaces, percentMismatch, type MatchEntry } from '../match.ts';
import type { ConfigReads } from '../reader.ts';
import { isTenantsToWrite } from '../reads.ts';
import { ReadFailure } from '../snapshot.ts';
import { entriesOf, readsOfExpressions, type Step } from '../step.ts';
import { fillTemplate, type ComputedOption } from '../template.ts';
import { hashJson, hashText, mix } from './hash.ts';

/** A hash that leaves out some secrets, and the secrets that it leaves out. */
interface Redacted {
  hash: number;
  readonly secrets: string[];
}

function addRedacted(digest: Redacted, value: unknown, isSecret: (scalar: unknown) => boolean): void {
  digest.hash = hashJson(digest.hash, value, (scalar) => {
    const hides = isSecret(scalar);
    if (hides) digest.secrets.push(String(scalar));
    return hides;
  });
}

const anyValue = (scalar: unknown): boolean => typeof scalar === 'string' || typeof scalar === 'number';

function credentialOf(value: unknown): (scalar: unknown) => boolean {
  const credentials = credentialsIn(value);
  return (scalar) => credentials.has(scalar as string);
}

/** A longer result is not searched for credentials in every request, but taken for one. */
const MAX_SEARCHED_LENGTH = 256;

function credentialOfResult(result: unknown): (scalar: unknown) => boolean {
  if (typeof result !== 'string') return credentialOf(result);
  return () => result.length > MAX_SEARCHED_LENGTH || holdsCredential(result);
}

function pathsReadBy({ expressions }: ComputedOption): Path[] {
  return expressions.flatMap(({ reads }) => reads);
}

const CLUSTER_VARIABLES = ['reads', 'serviceAccount'];
const STABLE_VARIABLES = ['values', 'namespaceObject', 'workload', ...CLUSTER_VARIABLES];

function readsCluster(reads: readonly Path[]): boolean {
  return reads.some(([variable]) => CLUSTER_VARIABLES.includes(String(variable)));
}

/** Whether other replicas of the pod, and a scan, would read the same value at this path. */
function isStable(read: Path): boolean {
  return STABLE_VARIABLES.includes(String(read[0])) || isWithin(read, ['request', 'namespace']);
}

function isWholeObject([variable, ...fields]: Path): boolean {
  return variable === 'reads' ? fields.length <= 1 : variable === 'serviceAccount' && fields.length === 0;
}

/**
 * Whether the digest has the option's result instead of its text. That holds for a choice among `values` or `reads` even
 * if the pod makes it, so that the entries for other pods play no part.
 */
function isDigestedByResult(option: ComputedOption): boolean {
  const reads = pathsReadBy(option);
  // A policy's text is in the digest anyway.
  if (option.isBare && reads.length === 0) return false;
  // Its variable may be a whole object or list, most of which changes without any effect on a pod.
  if (option.isBare && reads.some(isWholeObject)) return false;
  const choosesValue = reads.some(([variable]) => variable === 'values' || variable === 'reads');
  return !option.perContainer && reads.every((read) => isStable(read) || (choosesValue && read[0] === 'object'));
}

/** Whether a step's options can change with an object of the cluster while their digest stays. */
export function hasUndigestedReads({ computed }: Step): boolean {
  return computed.some((option) => !isDigestedByResult(option) && readsCluster(pathsReadBy(option)));
}

function readsTenantsObjects(expressions: readonly Expression[], reads: ConfigReads | undefined): boolean {
  return readsOfExpressions(expressions, reads).some(isTenantsToWrite);
}

/** Options whose results are digested, each with whether that is a secret whatever it looks like. */
type Evaluated = readonly (readonly [ComputedOption, boolean])[];

interface ConstantPart extends Readonly<Redacted> {
  readonly evaluated: Evaluated;
  /** These count towards the namespace's digest, so that a tenant's edit never passes for a change of the config. */
  readonly ofTenant: Evaluated;
}

function constantPartOf(step: Step, { attributes }: Scope): ConstantPart {
  return cached(constantParts, step.options, () => newConstantPart(step, attributes.reads));
}

function newConstantPart({ mutator, tree, computed, isModule }: Step, reads: ConfigReads | undefined): ConstantPart {
  const isOfTenant = ({ expressions }: ComputedOption): boolean => readsTenantsObjects(expressions, reads);
  // A built-in mutator puts its options into pods, but a module may be given a key to sign with, under any name.
  const credentials = credentialsIn(fillTemplate(tree, ({ text }) => text));
  const isSecret = (option: ComputedOption): boolean =>
    isModule || credentials.has(option.text) || pathsReadBy(option).flat().map(String).some(isCredentialName);
  const digest: Redacted = {
    hash: hashText(0, isModule ? `${mutator.mutate?.toString()}` : mutator.name),
    secrets: [],
  };
  const written = fillTemplate(tree, (option) =>
    isDigestedByResult(option) && !option.isBare && !isOfTenant(option) ? null : option.text,
  );
  addRedacted(digest, written, isModule ? anyValue : (scalar) => credentials.has(scalar as string));
  for (const option of computed.filter((one) => !isDigestedByResult(one))) {
    const values = option.expressions.flatMap(valuesReadBy);
    addRedacted(digest, values, isSecret(option) ? anyValue : credentialOf(values));
  }
  const all: Evaluated = computed.filter(isDigestedByResult).map((option) => [option, isSecret(option)]);
  return {
    ...digest,
    evaluated: all.filter(([option]) => !isOfTenant(option)),
    ofTenant: all.filter(([option]) => isOfTenant(option)),
  };
}

function valuesReadBy({ reads, values }: Expression): unknown[] {
  return reads.flatMap(([variable, ...path]) => (variable === 'values' ? [valueAt(values, path)] : []));
}

/** Keyed by a step's `options`, which its copies share. */
const constantParts = new WeakMap<object, ConstantPart>();

/**
 * The digest of a step's mutator and options, as they hold for this pod.
 *
 * @param written the texts that the step has put into the pod. A secret counts only if it is in one of them.
 */
export function optionsDigest(step: Step, scope: Scope, written: readonly string[]): number {
  const constant = constantPartOf(step, scope);
  return withResults(constant, constant.evaluated, scope, written);
}

function withResults(
  { hash, secrets }: Redacted,
  evaluated: Evaluated,
  scope: Scope,
  written: readonly string[],
): number {
  if (evaluated.length + secrets.length === 0) return hash;
  const digest: Redacted = { hash, secrets: [...secrets] };
  try {
    for (const [option, isSecret] of evaluated) {
      const result = option.evaluate(scope, undefined);
      if (typeof result === 'object') scope.budget.spend(JSON.stringify(result).length);
      addRedacted(digest, result, isSecret ? anyValue : credentialOfResult(result));
    }
    const shown = digest.secrets.length > 0 ? written.join('\n') : '';
    for (const secret of digest.secrets) {
      scope.budget.spend(shown.length >> 5);
      if (shown.includes(secret)) digest.hash = hashText(digest.hash, secret);
    }
  } catch {
    // An expression that fails on the finished pod, or is past the budget, does so for a scan too.
  }
  return digest.hash;
}

const entryDigests = new WeakMap<MatchEntry, number>();

/** An annotation's value or a condition's literal may be the password of an exemption, which no other pod shows. */
function entryDigest({
  names,
  namespaceSelector,
  objectSelector,
  annotations,
  users,
  groups,
  when,
}: MatchEntry): number {
  const keys = Object.keys(annotations ?? {}).sort();
  return hashJson(0, [names, namespaceSelector, objectSelector, keys, users, groups, when?.reads]);
}

/** Whether a step's entries can change while its `conditionsDigest` stays. */
export function hasUndigestedClauses({ annotations, when }: MatchEntry): boolean {
  return !!(annotations ?? when);
}

/** A condition that goes by objects of the cluster, and not by the pod. The digests have its result. */
export function isSwitch({ reads }: Expression): boolean {
  return readsCluster(reads) && reads.every(isStable);
}

/** Whether the entry is switched off, whatever the pod, by a tenant's object or else by another that it reads. */
function isSwitchedOff({ when }: MatchEntry, scope: Scope, by: Step['origin']): boolean {
  if (!when || !isSwitch(when)) return false;
  if (readsTenantsObjects([when], scope.attributes.reads) !== (by === 'tenant')) return false;
  try {
    return when.evaluate(scope) === false;
  } catch {
    return false;
  }
}

/** The digest of a step's mode, and of its entries for this namespace and this workload's bucket. Most steps get 0. */
export function conditionsDigest({ mode, match, except, enforceIn }: Step, scope: Scope): number {
  let sum = Number(mode === 'audit');
  [match, except, enforceIn].forEach((entries, list) => {
    for (const entry of entries ?? []) {
      if (hasExpired(entry, scope) || isForOtherNamespaces([entry], scope) || percentMismatch(entry, scope)) continue;
      if (isSwitchedOff(entry, scope, 'platform')) continue;
      const digest = cached(entryDigests, entry, () => entryDigest(entry));
      sum = (sum + mix(list, digest)) | 0;
    }
  });
  return sum;
}

const namespaceDigests = new WeakMap<KubeObject, number>();

/** The digest of the namespace's labels and annotations, or 0 for a step that does not read them. */
function metadataDigest({ needsNamespace }: Step, { attributes }: Scope): number {
  const namespace = needsNamespace && readNamespace(attributes);
  if (!namespace || namespace instanceof ReadFailure) return 0;
  return cached(namespaceDigests, namespace, () => {
    const { labels = {}, annotations = {} } = namespace.metadata;
    return hashJson(0, { labels, annotations }, credentialOf({ annotations }));
  });
}

/** The digest of what the step reads of the namespace, and of the objects in it. */
export function namespaceDigest(step: Step, scope: Scope, written: readonly string[]): number {
  let hash = metadataDigest(step, scope);
  for (const entry of entriesOf(step))
    if (entry.when && !isForOtherNamespaces([entry], scope) && isSwitchedOff(entry, scope, 'tenant'))
      hash = mix(hash, 1);
  return withResults({ hash, secrets: [] }, constantPartOf(step, scope).ofTenant, scope, written);
}
