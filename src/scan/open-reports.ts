// A scan's findings as openreports.io Reports, which Policy Reporter and other dashboards read.
import type { StepResult } from '../engine/report.ts';
import type { KubeObject } from '../kube/objects.ts';
import { shorten } from '../kube/text.ts';
import { missedOnly, type Identity, type Missed, type ScanReport, type ScannedNamespace } from './report.ts';

const MAX_RESULTS = 250;
/** `kubectl apply` copies the whole object into an annotation, and those may take 256 KiB. */
const MAX_RESULT_BYTES = 200_000;
const MAX_MESSAGE_LENGTH = 1000;

/** The order in which they are kept. What passes is only counted. */
const LISTED = ['error', 'fail', 'warn', 'skip'] as const;

type ResultStatus = (typeof LISTED)[number];

interface ReportResult {
  readonly policy: string;
  readonly rule: string;
  readonly result: ResultStatus;
  readonly message: string;
  readonly resources?: readonly Identity[];
}

function resultOn(
  { namespace, kind, name }: Identity,
  policy: string,
  rule: string,
  result: ResultStatus,
  message: string,
): ReportResult {
  return {
    policy,
    rule,
    result,
    message: shorten(message, MAX_MESSAGE_LENGTH),
    resources: [{ kind, namespace, name }],
  };
}

function resultsOf(report: ScanReport): ReportResult[] {
  const { namespaces, recreated, outdated = [], unsure = [], baked, missingReferences } = report;
  const enforcing = new Set(namespaces.filter(({ mode }) => mode === 'enforce').map(({ name }) => name));
  const failure = ({ namespace }: Identity): ResultStatus => (enforcing.has(namespace) ? 'fail' : 'warn');
  const drifts = (entries: readonly Missed[], rule: string, status: ResultStatus): ReportResult[] =>
    entries.flatMap((entry) => {
      const messageOf = ({ outcome, reason }: StepResult): string =>
        `The step would ${outcome === 'denied' ? 'deny: ' : ''}${reason}. ${entry.remedy}`;
      return entry.steps.map((step) => resultOn(entry, step.name, rule, status, messageOf(step)));
    });
  return [
    ...recreated.flatMap((object) =>
      object.steps.flatMap(({ name, outcome, reason, wouldDeny }) => {
        if (outcome === 'denied') return resultOn(object, name, 'denied', failure(object), reason);
        if (outcome === 'failed') return resultOn(object, name, 'failed', 'error', reason);
        if (wouldDeny) return resultOn(object, name, 'audited', 'warn', reason);
        return outcome === 'skipped' ? resultOn(object, name, 'skipped', 'skip', reason) : [];
      }),
    ),
    ...drifts(missedOnly(report), 'missed', 'fail'),
    ...drifts(outdated, 'outdated', 'fail'),
    ...drifts(unsure, 'unsure', 'warn'),
    ...baked.flatMap((entry) =>
      entry.steps.map(({ name, reason }) =>
        resultOn(entry, name, 'baked', report.outdated ? 'fail' : 'warn', `${reason}. ${entry.remedy}`),
      ),
    ),
    ...missingReferences.flatMap((entry) => {
      const lack = entry.missingKeys ? `has no key ${entry.missingKeys.join(', ')}` : 'does not exist';
      return entry.steps.map((step) =>
        resultOn(entry, step, 'missing', 'warn', `New pods would wait for it: it ${lack}.`),
      );
    }),
  ];
}

function firstThatFit(results: readonly ReportResult[]): ReportResult[] {
  let bytes = 0;
  // kubectl writes `<`, `>` and `&` as six bytes each.
  const sizeOf = (result: ReportResult): number =>
    Buffer.byteLength(JSON.stringify(result).replace(/[<>&]/g, '\\u0000'));
  return results.slice(0, MAX_RESULTS).filter((result) => (bytes += sizeOf(result) + 1) <= MAX_RESULT_BYTES);
}

function reportOn({ name, objects }: ScannedNamespace, results: readonly ReportResult[]): KubeObject {
  const withStatus = (status: ResultStatus): ReportResult[] => results.filter(({ result }) => result === status);
  const ofObjects = results.filter(({ rule, resources }) => resources && rule !== 'missing');
  const faulted = new Set(ofObjects.map(({ resources }) => JSON.stringify(resources)));
  return {
    apiVersion: 'openreports.io/v1alpha1',
    kind: 'Report',
    metadata: { name: 'patchbay', namespace: name, labels: { 'app.kubernetes.io/managed-by': 'patchbay' } },
    source: 'patchbay',
    scope: { apiVersion: 'v1', kind: 'Namespace', name },
    configuration: { limits: { maxResults: MAX_RESULTS, statusFilter: LISTED } },
    summary: {
      pass: Math.max(objects - faulted.size, 0),
      ...Object.fromEntries(LISTED.map((status) => [status, withStatus(status).length])),
    },
    results: firstThatFit(LISTED.flatMap(withStatus)),
  };
}

/** A clean namespace gets one too, which replaces its older findings. One that is being deleted takes no new object. */
export function openReportsOf(report: ScanReport): KubeObject[] {
  const byNamespace = new Map(report.namespaces.map(({ name }): [string, ReportResult[]] => [name, []]));
  // A namespace with gaps must not pass for a clean one.
  for (const { resource, namespace, reason } of report.unread) {
    const result: ReportResult = { policy: 'scan', rule: 'unread', result: 'error', message: `${resource}: ${reason}` };
    for (const [name, results] of byNamespace) if ((namespace ?? name) === name) results.push(result);
  }
  for (const result of resultsOf(report)) byNamespace.get(result.resources?.[0]?.namespace ?? '')?.push(result);
  return report.namespaces
    .filter(({ terminating }) => !terminating)
    .map((namespace) => reportOn(namespace, byNamespace.get(namespace.name) ?? []));
}
