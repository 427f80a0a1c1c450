// The answer while several configs are active. The API server may send each call for one pod to another replica.
import type { OtherConfigs } from '../../cluster/rollout.ts';
import type { Config, Phases } from '../../engine/config.ts';
import { decide, isPatched, type Verdict } from '../../engine/verdict.ts';
import type { AdmissionRequest } from '../../kube/admission.ts';
import { withDefaults } from '../../kube/model/stored-form.ts';
import type { Call } from '../handler.ts';

/** Each heavy decision may use a whole work budget. Four are both phases of two configs. */
const MAX_HEAVY_DECISIONS = 4;

interface RolloutAnswer {
  readonly answeredBy: Config;
  readonly verdict: Verdict;
}

type Decide = (config: Config, phases: Phases, request?: AdmissionRequest) => Promise<Verdict>;

class TooHeavy extends Error {}

/** Whether each of the configs would admit what `/mutate` has made of the request. */
async function isAdmittedByAll(
  mutation: Verdict,
  configs: readonly Config[],
  request: AdmissionRequest,
  decideAs: Decide,
): Promise<boolean> {
  if (!mutation.allowed) return false;
  const mutated = isPatched(mutation) ? { ...request, object: withDefaults(mutation.object) } : request;
  for (const config of configs) if (!(await decideAs(config, 'validate', mutated)).allowed) return false;
  return true;
}

/** A pod that one config has mutated may be mutated again by another, and both would deny the mixture. */
async function mutateAsOther(
  own: RolloutAnswer,
  { active, mustAlsoPass }: OtherConfigs,
  request: AdmissionRequest,
  decideAs: Decide,
): Promise<RolloutAnswer | undefined> {
  if (
    await isAdmittedByAll(
      own.verdict,
      mustAlsoPass ? [own.answeredBy, mustAlsoPass] : [own.answeredBy],
      request,
      decideAs,
    )
  )
    return undefined;
  for (const config of active) {
    const verdict = await decideAs(config, 'mutate');
    if (await isAdmittedByAll(verdict, [config], request, decideAs)) return { answeredBy: config, verdict };
  }
  return undefined;
}

async function validateAsOther(
  own: RolloutAnswer,
  { active }: OtherConfigs,
  decideAs: Decide,
): Promise<RolloutAnswer | undefined> {
  if (own.verdict.allowed) return undefined;
  for (const config of active) {
    const verdict = await decideAs(config, 'validate');
    // A step may deny in `mutate` alone, and that call may have been answered by a config without the step.
    if (verdict.allowed && (await decideAs(config, 'mutate')).allowed) return { answeredBy: config, verdict };
  }
  return undefined;
}

/** One config's verdict, whole: ours, unless the request would be denied by it and is admitted by another. */
export async function decideDuringRollout(call: Call, others: OtherConfigs, phases: Phases): Promise<RolloutAnswer> {
  let heavyDecisions = 0;
  const beforeHeavy = (): unknown => {
    if (++heavyDecisions > MAX_HEAVY_DECISIONS) throw new TooHeavy();
    return heavyDecisions === 1 && call.holdHeavyResults();
  };
  const decideAs: Decide = (config, asked, request = call.request) =>
    call.compute((environment) => decide(config, request, asked, environment), beforeHeavy);

  const own = { answeredBy: call.config, verdict: await decideAs(call.config, phases) };
  try {
    if (phases === 'mutate') return (await mutateAsOther(own, others, call.request, decideAs)) ?? own;
    if (phases === 'validate') return (await validateAsOther(own, others, decideAs)) ?? own;
  } catch (error) {
    if (!(error instanceof TooHeavy)) throw error;
  }
  return own;
}
