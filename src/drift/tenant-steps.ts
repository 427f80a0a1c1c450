// Checks a namespace's own steps against a running pod. Unlike the platform's, they run once, on the pod as it was sent,
// and only for some requesters.
import { settingsOf, withSettings } from '../custom-resources/kind.ts';
import { namespaceConfig, tenantStepsIn } from '../custom-resources/namespace-config/index.ts';
import type { TenantPolicy } from '../custom-resources/namespace-config/schema.ts';
import { needsNamespace } from '../custom-resources/namespace-config/stage.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { recordedNames } from '../engine/record.ts';
import { originOfName, type Step } from '../engine/step.ts';
import { decide } from '../engine/verdict.ts';
import type { Pod } from '../kube/objects.ts';
import { creatorOf, podAsSent, recreation } from './as-sent.ts';
import { readmitPod, scannedStepOf, type Readmission } from './missed-steps.ts';

/** Nothing records who made a pod that has no built-in controller, but a tenant's step ran only for a trusted user. */
function hadTrustedCreator(pod: Pod): boolean {
  return !creatorOf(pod) && recordedNames(pod).some((name) => originOfName(name) === 'tenant');
}

function withPolicy(config: Config, change: Partial<TenantPolicy>): Config {
  const policy = settingsOf(namespaceConfig, config);
  return policy ? withSettings(config, namespaceConfig, { ...policy, ...change }) : config;
}

export function trustingCreatorOf(pod: Pod, config: Config): Config {
  return hadTrustedCreator(pod) ? withPolicy(config, { users: ['*'] }) : config;
}

export function withoutTenantSteps(config: Config): Config {
  return withPolicy(config, { omittedSteps: 'all' });
}

/** Those of the pod's namespace that count under this config. Undefined if they are left out, or may not be read. */
export function tenantStepsFor(config: Config, pod: Pod, { cluster }: Environment): readonly Step[] | undefined {
  const policy = settingsOf(namespaceConfig, config);
  return policy ? tenantStepsIn(pod.metadata?.namespace ?? '', policy, cluster)?.steps : [];
}

/** Why the namespace's own steps cannot be checked for this pod, if they cannot. */
export function whyTenantUnchecked(
  config: Config,
  pod: Pod,
  given: Environment,
  knowsNamespace: boolean,
): string | undefined {
  const [policy, steps] = [settingsOf(namespaceConfig, config), tenantStepsFor(config, pod, given)];
  if (!policy || !steps?.length) return undefined;
  if (needsNamespace(policy, steps) && !knowsNamespace) return 'they depend on the namespace, which could not be read';
  if (creatorOf(pod) || hadTrustedCreator(pod)) return undefined;
  return 'they depend on who created the pod, which nothing records';
}

/** As `readmitPod`. A step that acts only on what later steps and webhooks added would not act on a new pod either. */
export function readmitWithTenant(config: Config, pod: Pod, given: Environment): Readmission {
  const readmitted = readmitPod(config, pod, given);
  const acting = readmitted.steps.filter(
    ({ name, outcome }) => originOfName(name) === 'tenant' && outcome === 'changed',
  );
  if (acting.length === 0) return readmitted;

  const asSent = decide(config, recreation(podAsSent(pod, given), 'pods'), 'both', given);
  const idle = asSent.steps.filter(({ step, outcome }) => step.origin === 'tenant' && outcome !== 'changed');
  const omittedSteps = new Set(idle.map(({ step }) => step.name));
  if (!acting.some(({ name }) => omittedSteps.has(name))) return readmitted;
  const { allowed, steps } = readmitPod(withPolicy(config, { omittedSteps }), pod, given);
  return { allowed, steps: [...steps, ...idle.map(scannedStepOf)] };
}
