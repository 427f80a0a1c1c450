// A workload's manifest does not show all that its pods will have. A denial that rests on the rest may never come.
import type { Config } from '../engine/config.ts';
import { POD_CREATION } from '../engine/handles.ts';
import type { Notice } from '../engine/notices.ts';
import { denialCode, skipped } from '../engine/outcome.ts';
import { reasonOf, type StepReport } from '../engine/report.ts';
import type { Step } from '../engine/step.ts';
import type { Verdict } from '../engine/verdict.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { runningContainers } from '../kube/pod.ts';
import {
  mayCheckImages,
  missingLabelBehind,
  triggeredContainersOf,
  withoutPendingImages,
} from './forecast/unknowns.ts';

function enforcedDenialsIn({ steps }: Verdict): StepReport[] {
  return steps.filter(({ audited, result }) => !audited && denialCode(result) !== undefined);
}

/** The step without its validation of new pods, or if that is gone already, without its edits too. */
function withoutLastPhase(step: Step): Step {
  const phase = step.takes.validate.has(POD_CREATION) ? 'validate' : 'mutate';
  return { ...step, takes: { ...step.takes, [phase]: new Set() } };
}

/** The verdict on a workload's pod, without the denials that rest on an image yet to come or on an operator's label. */
export function withoutUnsureDenials(
  config: Config,
  workload: KubeObject,
  pod: Pod,
  admit: (config: Config, pod: Pod) => Verdict,
): Verdict {
  let verdict = admit(config, pod);
  if (verdict.allowed) return verdict;
  const rest = withoutPendingImages(pod, triggeredContainersOf(workload));
  const isForPendingImage = ({ step }: StepReport): boolean =>
    !!rest &&
    mayCheckImages(step) &&
    (runningContainers(rest).length === 0 ||
      enforcedDenialsIn(admit(config, rest)).every((denial) => denial.step.name !== step.name));

  const notices: Notice[] = [];
  const setAside = new Map<string, string>();
  while (!verdict.allowed) {
    const denials = enforcedDenialsIn(verdict);
    for (const report of denials) {
      const label = missingLabelBehind(report.step, pod, workload);
      if (!isForPendingImage(report)) {
        if (!label) return verdict;
        const text = (): string => `its pods may be denied, depending on ${label}: ${reasonOf(report)}`;
        notices.push({ type: 'would-deny', step: report.step.name, text });
      }
      setAside.set(report.step.name, `its verdict depends on ${label ?? 'an image that is yet to come'}`);
    }
    const steps = config.steps.map((step) =>
      denials.some((denial) => denial.step.name === step.name) ? withoutLastPhase(step) : step,
    );
    config = { ...config, steps };
    verdict = admit(config, pod);
  }
  const steps = verdict.steps.map((report): StepReport => {
    const reason = report.outcome !== 'changed' && setAside.get(report.step.name);
    return reason ? { ...report, outcome: 'skipped', result: skipped(reason) } : report;
  });
  return { ...verdict, steps, notices: [...verdict.notices, ...notices] };
}
