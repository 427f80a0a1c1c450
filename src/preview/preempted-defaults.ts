// Built-in admission fills in some fields only where they are empty, and does so before any webhook. An edit that is
// written to the manifest comes earlier still, so the pod goes without what the webhook would have added to.
import { groupKindOf } from '../kube/kinds.ts';
import { jsonEqual, own, valueAt } from '../kube/json.ts';
import type { Pod, PodSpec } from '../kube/objects.ts';
import { runningContainers } from '../kube/pod.ts';
import { listSome } from '../kube/text.ts';
import {
  DEFAULT_TOLERATION_SECONDS,
  matchesNoExecute,
  noExecuteToleration,
  NOT_READY,
  UNREACHABLE,
} from '../kube/toleration.ts';
import type { ObjectPreview } from './object-preview.ts';

interface PodEdit {
  readonly written: Partial<PodSpec>;
  readonly output: Partial<PodSpec>;
  /** The spec as the webhook leaves it. */
  readonly admitted: Partial<PodSpec>;
}

function podEditsOf({ manifest, output, admissions }: ObjectPreview): PodEdit[] {
  return admissions.flatMap(({ role, request, verdict, path }) => {
    if (output === manifest.object || groupKindOf(request.object ?? {}) !== 'Pod') return [];
    const specIn = (object: unknown): Partial<PodSpec> => valueAt(object, [...path, 'spec']) ?? {};
    return {
      // The webhook's edits to a workload itself are in its template just as early.
      written: specIn(role === 'pod' ? admissions[0]?.verdict.object : manifest.object),
      output: specIn(output),
      admitted: (verdict.object as Pod).spec,
    };
  });
}

/** An injected container gets a LimitRange's defaults after the steps' either way. */
function losesLimitRangeDefaults({ written, output }: PodEdit): boolean {
  const writtenByName = new Map(
    runningContainers({ spec: written } as Pod).map((container) => [container.name, container]),
  );
  return runningContainers({ spec: output } as Pod).some(({ name, resources }) => {
    if (!writtenByName.has(name)) return false;
    const { requests, limits } = writtenByName.get(name)?.resources ?? {};
    const adds = (now: object | undefined, before: Record<string, unknown> | undefined): boolean =>
      Object.keys(now ?? {}).some((resource) => own(before, resource) === undefined);
    // A limit stands for its missing request.
    return adds(resources?.limits, limits) || adds(resources?.requests, { ...limits, ...requests });
  });
}

function losesDefaultTolerations({ output, admitted }: PodEdit): boolean {
  return [NOT_READY, UNREACHABLE].some((key) => {
    const hasDefault = ({ tolerations }: Partial<PodSpec>): boolean =>
      !!tolerations?.some((entry) => jsonEqual(entry, noExecuteToleration(key, DEFAULT_TOLERATION_SECONDS)));
    return (
      hasDefault(admitted) && !hasDefault(output) && !!output.tolerations?.some((entry) => matchesNoExecute(key, entry))
    );
  });
}

/** Collects one warning for each kind of loss, since a step mostly brings the same to every pod. */
export class PreemptedDefaults {
  private readonly lackingPullSecrets: string[] = [];
  private readonly withResources: string[] = [];
  private readonly withTolerations: string[] = [];

  add(preview: ObjectPreview): void {
    const { title } = preview;
    if (!preview.isRelevant || !preview.canBeApplied) return;
    const edits = podEditsOf(preview);
    if (preview.lacksPullSecrets) this.lackingPullSecrets.push(title);
    if (edits.some(losesLimitRangeDefaults)) this.withResources.push(title);
    if (edits.some(losesDefaultTolerations)) this.withTolerations.push(title);
  }

  warnings(): string[] {
    const warning = (titles: string[], consequence: string): string[] =>
      titles.length > 0 ? [`warning: once this output is applied, ${consequence}: ${listSome(titles)}`] : [];
    return [
      ...warning(
        this.lackingPullSecrets,
        'the webhook has to add the pull secrets, and make any edit that it cannot add them after; give preview the ServiceAccount to have them written',
      ),
      ...warning(
        this.withResources,
        "a LimitRange's defaults, which come before the webhook's, no longer apply to the requests and limits that were added",
      ),
      ...warning(
        this.withTolerations,
        `an added toleration keeps the API server from adding its ${DEFAULT_TOLERATION_SECONDS} s ones, so the pod may stay on a failed node for longer`,
      ),
    ];
  }
}
