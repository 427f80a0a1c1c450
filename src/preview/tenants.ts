// What a preview has to mind where namespaces have steps of their own.
import { namespaceConfig } from '../custom-resources/namespace-config/index.ts';
import type { Config } from '../engine/config.ts';
import { SIMULATED } from '../kube/admission.ts';
import type { Result } from './results.ts';

/** A tenant's step has changed a pod whose creator is not known: a person's, or an operator's. */
export function assumesTrustedRequester({ admissions }: Result): boolean {
  return admissions.some(
    ({ request, verdict }) =>
      request[SIMULATED] === 'by anyone' &&
      verdict.steps.some(({ step, outcome }) => outcome === 'changed' && step.origin === 'tenant'),
  );
}

/** A pod that is sent with `patchbay.k8s/applied` gets no tenant's step, so no manifest may be given that annotation. */
export function forApplying(config: Config): Config {
  return config.extensions.has(namespaceConfig) ? { ...config, annotate: false } : config;
}
