// Each manifest of the input, with what the config does to it.
import { wouldDeny } from '../engine/report.ts';
import type { KubeObject } from '../kube/objects.ts';
import { printable } from '../kube/text.ts';
import type { Admission } from '../simulate/creation.ts';
import type { Manifest } from '../simulate/manifests.ts';
import type { Effect } from './effect.ts';

export interface Result {
  readonly manifest: Manifest;
  readonly name: string;
  readonly namespace: string;
  /** A step read the namespace, and the input does not have it. */
  readonly assumesBareNamespace: boolean;
  readonly admissions: readonly Admission[];
  readonly effect: Effect;
  /** For users to apply: the effect's object, without the edits that depend on a made-up value. */
  readonly output: KubeObject;
  /** What another config does to the same manifest, if the user asked to compare. */
  readonly baseline?: Baseline;
}

export interface Baseline extends Result {
  /** A cluster would get something else: the verdict, the object, or a pod or claim that is made from it. */
  readonly differs: boolean;
}

/** `Deployment shop/web`, safe to print. */
export function titleOf({ manifest, name, namespace }: Result): string {
  return printable(`${manifest.object.kind} ${namespace && `${namespace}/`}${name || '(no name)'}`);
}

/** `shop/web.yaml:12`, safe to print. */
export function locationOf({ manifest: { document, path } }: Result): string {
  const { file, line } = document.problemAt(path, '');
  return printable(`${file}:${line}`);
}

/** The last four are for a result that has a baseline. */
export type Status =
  'changed' | 'denied' | 'unchanged' | 'different' | 'newly denied' | 'newly allowed' | 'as with the baseline';

export function statusOf({ effect, manifest, baseline }: Result): Status {
  if (baseline) {
    if (baseline.effect.allowed !== effect.allowed) return effect.allowed ? 'newly allowed' : 'newly denied';
    return baseline.differs ? 'different' : 'as with the baseline';
  }
  if (!effect.allowed) return 'denied';
  const hasChanged = effect.object !== manifest.object || effect.steps.some(({ outcome }) => outcome === 'changed');
  return hasChanged ? 'changed' : 'unchanged';
}

/** Whether the object may go on to a cluster. */
export function canBeApplied({ effect }: Result): boolean {
  return effect.allowed && !effect.breaksSelector;
}

/** Whether it is admitted only as long as some step stays in audit mode. Beside a baseline, only if that is new. */
export function failsAudit({ effect, admissions, baseline }: Result): boolean {
  const isAtRisk = admissions.some(({ verdict }) => verdict.steps.some(wouldDeny));
  return effect.allowed && isAtRisk && !(baseline && failsAudit(baseline));
}

/** Beside a baseline, only what differs from it counts: for the output, and for the exit status. */
export function isAtIssue({ baseline }: Result): boolean {
  return baseline?.differs ?? true;
}
