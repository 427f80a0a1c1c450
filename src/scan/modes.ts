// Whether the API server calls Patchbay for a namespace.
import { MODE_LABEL } from '../kube/admission.ts';
import { own } from '../kube/json.ts';
import {
  formatRequirement,
  meetsRequirement,
  requirementsOf,
  type LabelSelector,
  type Requirement,
} from '../kube/label-selector.ts';
import type { Namespace } from '../kube/objects.ts';
import { quote } from '../kube/text.ts';
import type { Lister } from './lister.ts';
import type { ScannedNamespace, Unread } from './report.ts';

type NamespaceMode = Pick<ScannedNamespace, 'mode' | 'reason' | 'excluded'>;

interface ModeSelector {
  readonly mode: 'enforce' | 'audit';
  readonly requirements: readonly Requirement[];
}

interface RegisteredWebhook {
  readonly name: string;
  readonly namespaceSelector?: LabelSelector;
  readonly rules?: { operations?: string[]; resources?: string[] }[];
}

function takesNewPods({ rules = [] }: RegisteredWebhook): boolean {
  return rules.some(
    ({ operations = [], resources = [] }) =>
      operations.some((name) => name === 'CREATE' || name === '*') &&
      resources.some((name) => /^(pods|\*)(\/\*)?$/.test(name)),
  );
}

export interface Modes {
  of(namespace: Namespace): NamespaceMode;
  /** The names of the other webhooks that may edit new pods. Undefined if the configurations may not be read. */
  readonly otherWebhooks?: readonly string[];
  /** Patchbay's mutating webhook is known not to be registered. */
  readonly isUnregistered?: boolean;
  /** Set where the labels alone had to decide. */
  readonly caveat?: string;
}

const ENTRIES: Record<string, ModeSelector['mode']> = {
  'mutate.patchbay.k8s': 'enforce',
  'validate.patchbay.k8s': 'enforce',
  'evictions.patchbay.k8s': 'enforce',
  'audit.patchbay.k8s': 'audit',
};

const AS_BY_DEFAULT = (['enforce', 'audit'] as const).map((mode): ModeSelector => ({
  mode,
  requirements: [
    { key: MODE_LABEL, operator: 'In', values: [mode] },
    { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['kube-system'] },
  ],
}));

function modeOf({ metadata: { labels } }: Namespace, webhooks: readonly ModeSelector[]): NamespaceMode {
  const label = own(labels, MODE_LABEL);
  const labelled = label === undefined ? `it has no label ${MODE_LABEL}` : `its label ${MODE_LABEL} is ${quote(label)}`;
  const unmet = ({ requirements }: ModeSelector): Requirement[] =>
    requirements.filter((requirement) => !meetsRequirement(requirement, labels));

  for (const mode of ['enforce', 'audit'] as const) {
    if (!webhooks.some((webhook) => webhook.mode === mode && unmet(webhook).length === 0)) continue;
    return { mode, reason: label === mode ? labelled : `${labelled}, and the registration is opt-out` };
  }
  // No label helps a namespace that is excluded, so that is the thing to say.
  const exclusion = webhooks.flatMap(unmet).find(({ key }) => key !== MODE_LABEL);
  if (!exclusion) return { mode: 'none', reason: labelled };
  return { mode: 'none', reason: `the registration wants ${formatRequirement(exclusion)}`, excluded: true };
}

/** The registration knows of opt-out mode and of excluded namespaces. Few users may read it, so it is optional. */
export async function readModes(lister: Lister): Promise<Modes> {
  const unread: Unread[] = [];
  const webhooks: ModeSelector[] = [];
  const others: string[] = [];
  let hasMutate = false;
  for (const kind of ['mutating', 'validating']) {
    const resource = `${kind}webhookconfigurations.admissionregistration.k8s.io`;
    for await (const configuration of lister.list(resource, undefined, unread)) {
      for (const entry of (configuration.webhooks ?? []) as RegisteredWebhook[]) {
        const { name, namespaceSelector = {} } = entry;
        const mode = own(ENTRIES, name);
        hasMutate ||= name === 'mutate.patchbay.k8s';
        if (mode) webhooks.push({ mode, requirements: requirementsOf(namespaceSelector) });
        else if (kind === 'mutating' && takesNewPods(entry)) others.push(name);
      }
    }
  }
  const otherWebhooks = unread.length === 0 ? others : undefined;
  const isUnregistered = unread.length === 0 && !hasMutate;
  if (otherWebhooks && webhooks.length > 0)
    return { otherWebhooks, isUnregistered, of: (namespace) => modeOf(namespace, webhooks) };
  return {
    otherWebhooks,
    isUnregistered,
    of: (namespace) => modeOf(namespace, AS_BY_DEFAULT),
    caveat:
      unread.length > 0
        ? "Modes are taken from the namespaces' labels, since the webhook configurations may not be read."
        : "Patchbay is not registered in this cluster, so no step runs yet. Modes are taken from the namespaces' labels.",
  };
}
