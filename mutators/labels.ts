import { createHash } from 'node:crypto';
import * as z from 'zod';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import { annotationsFit, hasRoomFor } from '../src/kube/annotations.ts';
import { matchesAnyGlob, matchesGlob } from '../src/kube/glob.ts';
import { isRecord, mapValues, own } from '../src/kube/json.ts';
import { forbiddenLabelKeys, withoutMergedLabelKeys } from '../src/kube/match-label-keys.ts';
import { isLabelKey, isLabelValue } from '../src/kube/names.ts';
import type { KubeObject, Pod, StringMap } from '../src/kube/objects.ts';
import { annotationMap, labelMap, mustHold, textThatIs } from '../src/kube/schemas.ts';
import { listSome, quote } from '../src/kube/text.ts';
import { annotationProblem } from './shared/annotations.ts';
import {
  chosenResourceOptions,
  chosenResources,
  defaultUpdate,
  selectorReads,
  skipHousekeeping,
} from './shared/chosen-resources.ts';
import { CHANGES_LABELS, NOT_TERMINATING } from './shared/updates.ts';

const MAX_LABEL_LENGTH = 63;
const DIGEST_LENGTH = 10;

/** On a namespace, these say how Kubernetes, Helm or Patchbay treats it. On a pod they would mean something else. */
const RESERVED_KEY = /(^|\.)(kubernetes\.io|k8s\.io|patchbay\.k8s)\//;

/** By these, deployment tools mark what they have applied. They may prune an object that has one and is not in Git. */
const TRACKING_KEYS = [
  'argocd.argoproj.io/*',
  'app.kubernetes.io/instance',
  'applyset.kubernetes.io/*',
  '*.toolkit.fluxcd.io/*',
  '*.fluxcd.controlplane.io/*',
  'kapp.k14s.io/*',
  'objectset.rio.cattle.io/*',
  'tanka.dev/environment',
];

/** A value that has to be cut, or of which nothing is left, ends in a digest, so that distinct ones stay distinct. */
function legalLabelValue(text: string): string {
  if (isLabelValue(text)) return text;
  const legal = /[A-Za-z0-9](.*[A-Za-z0-9])?/.exec(text.replace(/[^\w.-]+/g, '-'))?.[0];
  if (legal && legal.length <= MAX_LABEL_LENGTH) return legal;
  const digest = createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
  return legal ? `${legal.slice(0, MAX_LABEL_LENGTH - DIGEST_LENGTH - 1)}-${digest}` : digest;
}

function asMetadataValue(value: unknown, option: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return value;
  return option === 'labels' ? legalLabelValue(String(value)) : String(value);
}

function selects(glob: string, key: string): boolean {
  if (glob === key) return true;
  if (!matchesGlob(glob, key) || matchesAnyGlob(TRACKING_KEYS, key)) return false;
  return !RESERVED_KEY.test(key) || glob.startsWith(key.slice(0, key.indexOf('/') + 1));
}

function isCopied(key: string, globs: readonly string[]): boolean {
  const excludes = (glob: string): boolean => glob.startsWith('!') && matchesGlob(glob.slice(1), key);
  return globs.some((glob) => selects(glob, key)) && !globs.some(excludes);
}

function inheritedLabels(globs: readonly string[], context: Context): StringMap {
  const labels = Object.entries(context.namespace.metadata.labels ?? {});
  return Object.fromEntries(labels.filter(([key]) => isCopied(key, globs)));
}

function setLabels(object: KubeObject, wanted: StringMap, overwrite: boolean, context: Context): void {
  const labels = object.metadata?.labels;
  // A second apply must not add what the first left out. To overwrite is a restriction, which holds on any update.
  const heedsSelectors = context.request.resource.resource === 'pods' && !(context.oldObject && overwrite);
  const asSent = (): Pod => (context.oldObject ? withoutMergedLabelKeys(context.oldObject as Pod) : (object as Pod));
  let forbidden: ReadonlySet<string> | undefined;
  for (const [key, value] of Object.entries(wanted)) {
    const present = own(labels, key);
    if (present === value || (present !== undefined && !overwrite)) continue;
    const isNewKey = heedsSelectors && present === undefined;
    if (isNewKey && (forbidden ??= forbiddenLabelKeys(asSent(), context.kubeVersion)).has(key)) {
      const problem =
        `label ${key} cannot be set, since matchLabelKeys would then put that key into a labelSelector twice; ` +
        'name it only once in that affinity term or spread constraint';
      // To leave it out would give any tenant a way around `overwrite`.
      if (overwrite) context.deny(problem);
      context.warn(problem);
      continue;
    }
    ((object.metadata ??= {}).labels ??= {})[key] = value;
  }
}

/** Undoes an update's change of a label that has the step's value. An older object gains none. */
function keepLabels(object: KubeObject, wanted: StringMap, context: Context): void {
  for (const [key, value] of Object.entries(wanted)) {
    if (own(context.oldObject?.metadata?.labels, key) !== value || own(object.metadata?.labels, key) === value)
      continue;
    ((object.metadata ??= {}).labels ??= {})[key] = value;
    context.warn(`label ${key} stays ${quote(value)}; to change it, ask for an exception`);
  }
}

function setAnnotations(object: KubeObject, wanted: StringMap, overwrite: boolean, context: Context): void {
  const annotations = object.metadata?.annotations;
  const changes = Object.entries(wanted).filter(([key, value]) => {
    const present = own(annotations, key);
    if (present === value || (present !== undefined && !overwrite)) return false;
    const problem = annotationProblem(key, value, object, !context.oldObject);
    if (problem) context.warn(`annotation ${key} was not set, since ${problem}`);
    return !problem;
  });
  if (changes.length === 0) return;
  const merged = { ...annotations, ...Object.fromEntries(changes) };
  if (hasRoomFor(merged, object, context.kubeVersion)) {
    (object.metadata ??= {}).annotations = merged;
  } else {
    const keys = listSome(changes.map(([key]) => key));
    context.warn(`annotation ${keys} was not set, since annotations may total 256 KiB at most; shorten the others`);
  }
}

const OVERWRITES_LABELS = [{ anyOf: ['overwrite'] }, { anyOf: ['labels', 'fromNamespace'] }];

export default defineMutator({
  name: 'labels',
  handles: [
    ...chosenResources,
    {
      ...defaultUpdate,
      onlyIf: OVERWRITES_LABELS,
      callIf: `${NOT_TERMINATING} && ${CHANGES_LABELS}`,
    },
  ],
  needs: ['namespace'],
  reads: selectorReads(...OVERWRITES_LABELS),
  restrictsLabels: true,
  options: z.strictObject({
    labels: labelMap.optional().describe('Labels to set. A computed value is made legal.'),
    annotations: annotationMap
      .refine(annotationsFit, { error: 'is larger than the 256 KiB that the API server allows' })
      .optional()
      .describe('Annotations to set.'),
    fromNamespace: z
      .array(
        textThatIs('a label key or a glob, like team, example.com/* or !example.com/own', (glob) =>
          isLabelKey(glob.replace(/^!/, '').replaceAll('*', 'x')),
        ),
      )
      .check(
        mustHold(
          (globs) => globs.length === 0 || globs.some((glob) => !glob.startsWith('!')),
          "only leaves keys out, so nothing would be copied; add '*', or the keys to copy",
        ),
      )
      .optional()
      .describe("Keys of the namespace's labels to copy. `*` is any run of characters, and `!glob` leaves keys out."),
    overwrite: z.boolean().default(false).describe('Whether a value that the object already has is replaced.'),
    ...chosenResourceOptions,
    operations: chosenResourceOptions.operations
      .unwrap()
      .optional()
      .describe(
        'The requests that the step acts on. By default creations; with `overwrite`, no update can change its labels.',
      ),
  }),

  mendComputed(value, [option, key]) {
    if (option !== 'labels' && option !== 'annotations') return value;
    if (key !== undefined) return asMetadataValue(value, option);
    return isRecord(value) ? mapValues(value, (entry) => asMetadataValue(entry, option)) : value;
  },

  mutate(object, { labels, annotations, fromNamespace, overwrite, operations }, context) {
    skipHousekeeping(context);
    const wanted = fromNamespace ? { ...inheritedLabels(fromNamespace, context), ...labels } : labels;
    if (context.oldObject && !operations) return keepLabels(object, (overwrite && wanted) || {}, context);
    if (wanted) setLabels(object, wanted, overwrite, context);
    if (annotations) setAnnotations(object, annotations, overwrite, context);
  },
});
