// A step leaves a container of its own name alone. So one that `preview -o yaml` wrote into a manifest stays as it was
// written, through every change of the config and every restart.
import { scopeOf } from '../engine/attributes.ts';
import type { Config } from '../engine/config.ts';
import { readIn } from '../engine/handles.ts';
import { plan, type Environment } from '../engine/plan.ts';
import { recordedNames } from '../engine/record.ts';
import type { StepReport } from '../engine/report.ts';
import { ReadFailure } from '../engine/snapshot.ts';
import { LIMIT_RANGES_READ } from '../engine/zero-requests.ts';
import { parseImageReference } from '../kube/image-reference.ts';
import { jsonEqual, type JsonRecord } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { storedForm, withDefaults } from '../kube/model/stored-form.ts';
import { structType } from '../kube/model/types.ts';
import type { Container, Pod } from '../kube/objects.ts';
import { runningContainers, withOnlyContainers } from '../kube/pod.ts';
import { listSome, quote } from '../kube/text.ts';
import { TOKEN_PATH } from '../kube/token-volume.ts';
import { admitNew, type Admission } from './creation.ts';

interface BakedContainer {
  readonly step: string;
  /** It quotes no value but images. */
  readonly reason: string;
}

export const BAKED_REMEDY =
  'No restart renews it: render the manifest again from its source, or take the container out for the webhook to add.';

function injectedBy(
  { step, result }: StepReport,
  config: Config,
  { request }: Admission,
  given: Environment,
): string[] {
  const namesIn = (options: unknown): string[] =>
    (step.mutator.injectedContainers?.(options) ?? []).map(({ name }) => name);
  if ('options' in result) return namesIn(result.options);
  if (result.outcome !== 'skipped' || !step.mutator.injectedContainers) return [];
  const { attributes, budgets } = plan(config, request, 'mutate', given);
  try {
    return namesIn(step.options(scopeOf(attributes, request.object ?? {}, budgets.mutate)));
  } catch {
    // The step was skipped before it came to its options, and could not add anything.
    return [];
  }
}

function repositoryOf({ image = '' }: Container): string {
  const reference = parseImageReference(image);
  return 'problem' in reference ? image : reference.name;
}

/** Without the token's mount, which the API server gives to a manifest's containers before any step runs. */
function comparable(container: Container): JsonRecord {
  const volumeMounts = container.volumeMounts?.filter(({ mountPath }) => mountPath !== TOKEN_PATH);
  return storedForm({ ...container, volumeMounts: volumeMounts ?? [] }, structType('Container'));
}

function differingFields(baked: Container, current: Container): string[] {
  const [left, right] = [comparable(baked), comparable(current)];
  return Object.keys({ ...left, ...right }).filter((field) => !jsonEqual(left[field], right[field]));
}

/** The containers that a pod was sent with, and that a step would now add otherwise. Call it inside `cluster.resolve()`. */
export function bakedContainersIn(config: Config, admission: Admission, given: Environment): BakedContainer[] {
  const { request, verdict } = admission;
  const sent = request.object as Pod;
  if (!verdict.allowed || groupKindOf(sent) !== 'Pod') return [];
  const suspects = verdict.steps.flatMap((report) =>
    injectedBy(report, config, admission, given)
      .filter((name) => runningContainers(sent).some((container) => container.name === name))
      .map((name) => ({ step: report.step.name, name })),
  );
  if (suspects.length === 0) return [];

  const object = withOnlyContainers(sent, (container) => !suspects.some(({ name }) => name === container.name));
  const fresh = admitNew(config, { ...request, object }, given).verdict;
  const [now, then] = [fresh, verdict].map((one) => runningContainers(withDefaults(one.object as Pod)));
  // A LimitRange fills a manifest's containers before the steps, and an injected one after them.
  const limitRanges = given.cluster.list(readIn(LIMIT_RANGES_READ, request.namespace ?? ''));
  const ignored = limitRanges instanceof ReadFailure || limitRanges.length > 0 ? ['resources'] : [];
  return suspects.flatMap(({ step, name }) => {
    const [current, baked] = [now, then].map((list) => list?.find((container) => container.name === name));
    if (!current || !baked) return [];
    // Without the record, only another version of the same image shows that the container is not the author's own.
    const isOtherImage = baked.image !== current.image;
    if (!recordedNames(sent).includes(step) && !(isOtherImage && repositoryOf(baked) === repositoryOf(current)))
      return [];
    const fields = differingFields(baked, current).filter((field) => !ignored.includes(field));
    const difference = isOtherImage
      ? `runs ${quote(baked.image)}, not ${quote(current.image)}`
      : `differs in ${listSome(fields.sort())}`;
    return fields.length > 0 ? { step, reason: `the manifest's copy of container ${quote(name)} ${difference}` } : [];
  });
}
