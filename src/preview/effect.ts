// Combines the verdicts on a manifest, its pods and its claims.
import { keyOf } from '../engine/attributes.ts';
import type { Config } from '../engine/config.ts';
import type { Notice } from '../engine/notices.ts';
import type { Outcome } from '../engine/outcome.ts';
import { reasonOf, type StepResult } from '../engine/report.ts';
import { SIMULATED_CONTROLLER } from '../kube/admission.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { printable } from '../kube/text.ts';
import { brokenSelectorNotices } from '../simulate/broken-selector.ts';
import type { Admission } from '../simulate/creation.ts';
import { valueAt } from '../kube/json.ts';
import { bytesOf, ensureFits, reserve, type Lifetime } from '../yaml/memory.ts';
import { nullClassNotices } from './null-class.ts';
import { withEdits } from './write-back.ts';
import { claimTemplatesOf } from '../simulate/workloads.ts';

interface StepEffect extends Omit<StepResult, 'reason'> {
  /** Called only if the reason is printed, since it costs a diff for each edit. */
  readonly reason: () => string;
}

export interface Effect {
  readonly allowed: boolean;
  /** The denial's message, or empty. */
  readonly message: string;
  readonly notices: readonly Notice[];
  readonly steps: readonly StepEffect[];
  /** The manifest after the change, without the API server's defaults. */
  readonly object: KubeObject;
}

export function stepResultsOf({ steps }: Effect): StepResult[] {
  return steps.map((step) => ({ ...step, reason: step.reason() }));
}

export function labelOf({ label }: Admission): string {
  return label ? `${printable(label)}: ` : '';
}

const BY_PRECEDENCE: Outcome[] = [
  'denied',
  'failed',
  'changed',
  'audited',
  'skipped',
  'unchanged',
  'exempt',
  'unmatched',
];

/** For each step, the outcome that takes precedence among the requests that it handles. */
function stepEffectsOf(config: Config, admissions: readonly Admission[]): StepEffect[] {
  const platform = new Map(config.steps.map((step) => [step.name, step]));
  const reported = admissions.flatMap(({ verdict }) => verdict.steps.map(({ step }) => step.name));
  // Tenants' steps run first, and have a report only for the requests that they handle.
  const names = [...new Set(reported.filter((name) => !platform.has(name))), ...platform.keys()];
  return names.map((name) => {
    const takes = platform.get(name)?.takes;
    const handled = admissions.filter(
      ({ request }) => !takes || [takes.mutate, takes.validate].some((keys) => keys.has(keyOf(request))),
    );
    const reports = (handled.length > 0 ? handled : admissions.slice(0, 2).slice(-1)).flatMap((admission) => {
      const report = admission.verdict.steps.find(({ step }) => step.name === name);
      return report ? { admission, report } : [];
    });
    const outcome =
      BY_PRECEDENCE.find((candidate) => reports.some(({ report }) => report.outcome === candidate)) ?? 'unmatched';
    const decisive = reports.filter(({ report }) => report.outcome === outcome);
    const reason = (): string =>
      [...new Set(decisive.map(({ admission, report }) => labelOf(admission) + reasonOf(report)))].join('; ');
    return { name, outcome, reason };
  });
}

const STEP_REPORT_BYTES = 1000;

/** Reserves the memory to hold an admission. Throws a `MemoryLimitError` if there is none, or none to go on with it. */
export function reserveForAdmission({ request, verdict }: Admission, lifetime: Lifetime = 'object'): void {
  const edits = verdict.steps.flatMap((step) => step.edits);
  reserve(lifetime, bytesOf(request, 'kept') + STEP_REPORT_BYTES * (verdict.steps.length + 1));
  for (const { before, after } of edits) reserve(lifetime, bytesOf(after, 'kept', before));
  reserve('object', bytesOf(verdict.object, 'printed', request.object));
  // Each of a StatefulSet's claims gets a copy of its selector's labels, and all are made at once.
  const claims = claimTemplatesOf(verdict.object).length || 0;
  ensureFits(claims * bytesOf(valueAt(verdict.object, ['spec', 'selector']), 'kept'));
}

export function effectOf(config: Config, manifest: KubeObject, admissions: readonly Admission[]): Effect {
  const denials = admissions.filter(({ verdict }) => !verdict.allowed);
  const allowed = denials.length === 0;
  const [, pod] = admissions;
  return {
    allowed,
    message: denials.map((admission) => labelOf(admission) + admission.verdict.message).join('; '),
    notices: [
      ...admissions.flatMap(({ verdict }) => verdict.notices),
      ...(pod?.role === 'pod'
        ? brokenSelectorNotices(manifest, pod.request[SIMULATED_CONTROLLER], pod.request.object as Pod, pod.verdict)
        : []),
      ...nullClassNotices(manifest, admissions),
    ],
    steps: stepEffectsOf(config, admissions),
    object: allowed ? withEdits(manifest, admissions) : manifest,
  };
}
