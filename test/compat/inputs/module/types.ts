// Uses every exported type and each of its documented members. It is only compiled.
import {
  admit,
  claimCreation,
  defineMutator,
  ephemeralContainers,
  loadConfig,
  newContainers,
  parseQuantity,
  podCreation,
  podUpdate,
  z,
  type AdmissionRequest,
  type AdmitOptions,
  type Claim,
  type Config,
  type Container,
  type Context,
  type Handle,
  type KubeObject,
  type Lookup,
  type Mutator,
  type Namespace,
  type Pod,
  type Verdict,
} from 'kube-patchbay';

const container: Container = {
  name: 'app',
  image: 'app:1',
  env: [{ name: 'A', value: 'b' }],
  resources: { limits: { cpu: '1' } },
};
const pod: Pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'app' }, spec: { containers: [container] } };
const claim: Claim = { spec: { storageClassName: 'fast', accessModes: ['ReadWriteOnce'] } };
const namespace: Namespace = { metadata: { name: 'shop', labels: { a: 'b' }, annotations: { c: 'd' } } };
const object: KubeObject = {
  metadata: {
    generateName: 'a-',
    namespace: 'shop',
    deletionTimestamp: '2027-01-01T00:00:00Z',
    finalizers: [],
    ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'a', uid: 'b', controller: true }],
    managedFields: [{ manager: 'kubectl', subresource: 'status', fieldsV1: {} }],
  },
  anyField: 1,
};

const request: AdmissionRequest = {
  uid: 'a',
  kind: { group: '', version: 'v1', kind: 'Pod' },
  resource: { group: '', version: 'v1', resource: 'pods' },
  subResource: 'status',
  name: 'app',
  namespace: 'shop',
  operation: 'CONNECT',
  userInfo: { username: 'dev', uid: 'b', groups: ['c'], extra: { d: ['e'] } },
  object: pod,
  oldObject: null,
  dryRun: true,
  options: null,
};

const podHandles: Handle<Pod>[] = [podCreation, podUpdate, ephemeralContainers];
const claimHandle: Handle<Claim> = claimCreation;
const ownHandles: Handle[] = [
  {
    resources: ['pods'],
    subresource: 'eviction',
    operations: ['CREATE'],
    phase: 'validate',
    needsParent: true,
    entry: 'evictions',
  },
  {
    resources: { option: 'a', default: ['pods'] },
    operations: { option: 'b', default: ['DELETE'], among: ['UPDATE', 'DELETE'] },
    onlyIf: [{ anyOf: ['a'], includes: ['pods'], orUnset: true }],
    callIf: 'true',
    validateIf: 'true',
    entry: 'opt-out',
  },
];

const options = z.strictObject({ percent: z.int().default(90) });
type Options = z.infer<typeof options>;

function readContext(context: Context<Pod, Options>): never {
  context.request satisfies AdmissionRequest;
  context.oldObject satisfies Pod | undefined;
  context.namespaceName satisfies string;
  context.namespace satisfies Namespace;
  context.parent satisfies KubeObject | undefined;
  context.now satisfies Date;
  context.optionsFor(container) satisfies Options;
  context.appliesTo(object) satisfies boolean;
  context.rehearse(pod) satisfies Pod;
  context.warn('a');
  if (context.request.dryRun) context.skip('b');
  if (context.oldObject) context.deny('c');
  context.deny('d', 409);
}

export const ofPods: Mutator<Pod, Options> = defineMutator({
  name: 'of-pods',
  handles: podHandles,
  needs: ['namespace'],
  options,
  mendComputed: (value, path) => (path[0] === 'percent' ? Number(value) : value),
  mutate(draft, { percent }, context) {
    draft.spec.priority = percent;
    for (const each of newContainers(draft, context.oldObject)) each.image = 'app:2';
    // @ts-expect-error The object's type is inferred from the handles, and is not `any`.
    draft.spec.priority = 'high';
  },
  validate: (_object, _options, context) => readContext(context),
});

export const ofClaims = defineMutator({
  name: 'of-claims',
  handles: [claimHandle],
  options: z.object({}),
  mutate(draft) {
    draft.spec.storageClassName = claim.spec.storageClassName;
  },
});

export const ofAnything: Mutator = {
  name: 'of-anything',
  handles: ownHandles,
  options: z.unknown(),
  validate: (_object, _options, context: Context) => context.warn('a'),
};

const lookups: Lookup[] = [
  { namespace: () => undefined },
  {
    namespace: async (name: string) => (name ? namespace : undefined),
    parent: async ({ name }: AdmissionRequest) => (name ? object : undefined),
  },
];
const phases: AdmitOptions['phase'][] = ['mutate', 'validate', 'both', 'audit'];
const admitOptions: AdmitOptions = { phase: phases[0], lookup: lookups[0], now: new Date(), kubeVersion: '1.33' };

const config: Config = await loadConfig('patchbay.yaml');

const verdict: Verdict = await admit(config, request, admitOptions);
(await admit(config, request)) satisfies Verdict;
verdict.allowed satisfies boolean;
verdict.code satisfies number | undefined;
verdict.message satisfies string | undefined;
verdict.warnings satisfies readonly string[];
verdict.patch satisfies readonly { op: string; path: string }[];
verdict.object satisfies KubeObject;
for (const step of verdict.steps) {
  step satisfies { name: string; outcome: string; reason: string };
}
export const outcomes: Verdict['steps'][number]['outcome'][] = [
  'changed',
  'unchanged',
  'unmatched',
  'exempt',
  'skipped',
  'audited',
  'denied',
  'failed',
];

parseQuantity('1Gi') satisfies bigint | undefined;
