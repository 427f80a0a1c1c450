// Whether Gatekeeper saw the containers and volumes that other webhooks inject. The API server calls webhooks in the
// order of their configurations' names, and Gatekeeper's by default only once.
import type { JsonRecord } from '../../kube/json.ts';
import { INJECTABLE_LISTS } from '../../kube/pod.ts';
import { listSome } from '../../kube/text.ts';
import { Untranslatable } from '../rules/term.ts';
import { nameOf, textAt, type SourceNode } from '../source.ts';
import { gatekeeperWebhooksIn, isOtherWebhook, registrationsIn, takesNewPods, webhooksIn } from '../webhooks.ts';
import type { Spec } from './spec.ts';

const DEFAULT_NAME = 'gatekeeper-mutating-webhook-configuration';

/** The names of the configurations whose webhooks take new pods, by whether Gatekeeper gets their results. */
export interface Injectors {
  readonly seen: readonly string[];
  readonly unseen: readonly string[];
  /** Gatekeeper is called again after the others. */
  readonly isReinvoked: boolean;
}

export function injectorsIn(documents: readonly SourceNode[]): Injectors {
  const registrations = registrationsIn(documents);
  const own = registrations.find((source) => gatekeeperWebhooksIn(source).length > 0);
  const ownName = own ? nameOf(own) : DEFAULT_NAME;
  const names = registrations
    .filter((source) => webhooksIn(source).some((webhook) => isOtherWebhook(webhook.value) && takesNewPods(webhook)))
    .map(nameOf);
  return {
    seen: names.filter((name) => name < ownName),
    unseen: names.filter((name) => name >= ownName),
    isReinvoked: registrations
      .flatMap(gatekeeperWebhooksIn)
      .some(({ value }) => textAt(value, 'reinvocationPolicy') === 'IfNeeded'),
  };
}

/** A mutator that may add the entry which it names is not counted: an injector takes that entry for its own. */
function mayReachInjected({ kind, applyTo = [], location, tests, parameters }: Spec): boolean {
  const [top, list, entry] = location;
  if (!applyTo.some(({ kinds }) => kinds?.includes('Pod'))) return false;
  if (top !== 'spec' || !INJECTABLE_LISTS.some((one) => one === list)) return false;
  if (typeof entry !== 'object') return true;
  return (
    location.some((part) => typeof part === 'object' && part.value === undefined) ||
    [...tests].some(([length, mustExist]) => mustExist && length > 2) ||
    parameters.operation === 'prune' ||
    (kind === 'AssignImage' && !parameters.assignPath)
  );
}

/** Throws an `Untranslatable` where no step can reach just what the mutator did. */
export function checkInjectors({ seen, unseen, isReinvoked }: Injectors, spec: Spec): void {
  if (isReinvoked || seen.length === 0 || unseen.length === 0 || !mayReachInjected(spec)) return;
  throw new Untranslatable(
    `it reaches what ${listSome(seen)} may inject, but not what ${listSome(unseen)} may, and a step cannot tell the two apart; ` +
      'take the webhooks that inject no containers or volumes out of the input',
  );
}

/** The options by which the mutator's steps reach just what it did. */
export function optionsBeside({ seen, isReinvoked }: Injectors, spec: Spec): JsonRecord {
  return !isReinvoked && seen.length === 0 && mayReachInjected(spec) ? { skipInjected: true } : {};
}
