// What the verdicts on a manifest, its pods and its claims come to together.
import { keyOf } from '../engine/attributes.ts';
import type { Config } from '../engine/config.ts';
import { warningLines } from '../engine/notices.ts';
import type { Outcome } from '../engine/outcome.ts';
import { reasonOf, type StepResult } from '../engine/report.ts';
import type { KubeObject } from '../kube/objects.ts';
import { printable } from '../kube/text.ts';
import type { Admission } from '../simulate/creation.ts';
import { selectorWarnings } from './selector.ts';
import { withEdits } from './write-back.ts';

export interface Effect {
  readonly allowed: boolean;
  /** Of a denial; otherwise empty. */
  readonly message: string;
  readonly warnings: readonly string[];
  /** The pods are admitted, but their own controller no longer counts them. One of the warnings says so. */
  readonly breaksSelector: boolean;
  readonly steps: readonly StepResult[];
  /** The manifest after the change, without the API server's defaults. */
  readonly object: KubeObject;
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
function summarize(config: Config, admissions: readonly Admission[]): StepResult[] {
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
      return report ? { outcome: report.outcome, reason: labelOf(admission) + reasonOf(report) } : [];
    });
    const outcome =
      BY_PRECEDENCE.find((candidate) => reports.some((report) => report.outcome === candidate)) ?? 'unmatched';
    const reasons = reports.filter((report) => report.outcome === outcome).map(({ reason }) => reason);
    return { name, outcome, reason: [...new Set(reasons)].join('; ') };
  });
}

export function effectOf(config: Config, manifest: KubeObject, admissions: readonly Admission[]): Effect {
  const denials = admissions.filter(({ verdict }) => !verdict.allowed);
  const allowed = denials.length === 0;
  const selector = selectorWarnings(admissions);
  const warnings = warningLines(admissions.flatMap(({ verdict }) => verdict.notices));
  return {
    allowed,
    message: denials.map((admission) => labelOf(admission) + admission.verdict.message).join('; '),
    warnings: [...new Set([...warnings, ...selector])],
    breaksSelector: selector.length > 0,
    steps: summarize(config, admissions),
    object: allowed ? withEdits(manifest, admissions) : manifest,
  };
}
