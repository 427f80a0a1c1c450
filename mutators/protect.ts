import * as z from 'zod';
import { sizeOf } from '../src/engine/budgets.ts';
import type { Handle, OptionTest } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import { isNamespaceRequest, MODE_LABEL } from '../src/kube/admission.ts';
import { DEPLOYMENT_REVISION, LAST_APPLIED } from '../src/kube/annotations.ts';
import { controllerOf, controllerUser, isFromController } from '../src/kube/controllers.ts';
import { differingKeys, jsonEqual, own, parsePointer, valueAt, type Pointer } from '../src/kube/json.ts';
import { BUILT_IN_RESOURCES, formatApiResource } from '../src/kube/kinds.ts';
import { changedSections, type KubeObject } from '../src/kube/objects.ts';
import { hasFinished } from '../src/kube/pod.ts';
import { apiResource } from '../src/kube/schemas.ts';
import { listSome, quote } from '../src/kube/text.ts';
import { NOT_EMPTY } from './shared/chosen-resources.ts';
import { locate, pointersOverlap, pointerText } from './shared/pointers.ts';
import { CHANGES_CONTENT, CHANGES_SPEC, NOT_TERMINATING } from './shared/updates.ts';

const NAMESPACE_CONTROLLER = controllerUser('namespace-controller');

/** Controllers that have to write to an object for it to work at all: to bind a claim, to roll out, to list endpoints. */
const REQUIRED_CONTROLLERS = [
  'daemon-set-controller',
  'deployment-controller',
  'endpoint-controller',
  'endpointslice-controller',
  'endpointslicemirroring-controller',
  'expand-controller',
  'job-controller',
  'persistent-volume-binder',
  'resource-claim-controller',
  'root-ca-cert-publisher',
  'statefulset-controller',
];

/** Tools rewrite these although the user has changed nothing. */
const BOOKKEEPING_ANNOTATIONS = [LAST_APPLIED, DEPLOYMENT_REVISION];

/** Any custom kind may have a scale. For one that has none, the rule matches nothing. */
const NOT_SCALABLE = BUILT_IN_RESOURCES.filter(({ scalable }) => !scalable).map(formatApiResource);
const COVERING_REPLICAS = ['/spec', '/spec/replicas'];

const REPLICA_SETS = 'replicasets.apps';
/** What the Deployment controller writes to the ReplicaSets of a Deployment, on behalf of whoever made that. */
const SET_BY_DEPLOYMENT = ['/spec/replicas', '/spec/minReadySeconds', '/metadata/annotations'].map(parsePointer);

const field = pointerText
  .refine((text) => !/^\/(status|metadata(?!\/(labels|annotations)(\/|$)))(\/|$)/.test(text), {
    error: 'is for controllers to change; of metadata and status, only labels and annotations can be protected',
  })
  .transform(parsePointer);

const options = z.strictObject({
  apiResources: z
    .array(apiResource)
    .min(1, NOT_EMPTY)
    .describe('The kinds to protect, as kubectl spells them: `persistentvolumeclaims`, `namespaces`.'),
  operations: z
    .array(z.enum(['DELETE', 'UPDATE']))
    .min(1, NOT_EMPTY)
    .default(['DELETE'])
    .describe('The requests to refuse.'),
  fields: z
    .array(field)
    .min(1, { error: 'is an empty list; add a field, or remove it' })
    .optional()
    .describe('JSON Pointers of the only fields that may not change. They apply without UPDATE in `operations`, too.'),
});

type Options = z.infer<typeof options>;

const resources = { option: 'apiResources', default: [] };
const refusesUpdates: OptionTest = { anyOf: ['operations'], includes: ['UPDATE'] };
const coversReplicas: OptionTest = { anyOf: ['fields'], includes: COVERING_REPLICAS };

const update: Handle = { resources, operations: ['UPDATE'], callIf: `${NOT_TERMINATING} && (${CHANGES_CONTENT})` };
const podSubresources = ['resize', 'ephemeralcontainers'].map((subresource): Handle => ({
  ...update,
  resources: { ...resources, among: ['pods'] },
  subresource,
  callIf: CHANGES_SPEC,
}));
/** A Scale has none of the workload's labels, so `match` needs the workload itself. */
const scale: Handle = {
  ...update,
  resources: { ...resources, notAmong: NOT_SCALABLE },
  subresource: 'scale',
  callIf: CHANGES_SPEC,
  needsParent: true,
};
const controllersOf = (object: string): string =>
  `${object}.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).map(o, o.uid)`;
const adoption: Handle = {
  ...update,
  resources: { ...resources, among: [REPLICA_SETS] },
  callIf: `${NOT_TERMINATING} && ${controllersOf('object')}.exists(uid, !(uid in ${controllersOf('oldObject')}))`,
};

/** Secrets are never listed, so a namespace's deletion cannot be refused for their sake. They outlast that deletion instead. */
const SECRETS = 'secrets';

const deletion: Handle = {
  resources,
  operations: { option: 'operations', default: ['DELETE'], among: ['DELETE'] },
  callIf: `${NOT_TERMINATING} && request.userInfo.?username.orValue('') != '${NAMESPACE_CONTROLLER}'`,
};

const handles: Handle[] = [
  { ...deletion, resources: { ...resources, notAmong: [SECRETS] } },
  { ...deletion, resources: { ...resources, among: [SECRETS] }, callIf: NOT_TERMINATING },
  { ...deletion, resources: ['namespaces'], contents: { ...resources, notAmong: ['namespaces', SECRETS] } },
  ...[update, adoption, ...podSubresources].flatMap((handle) => [
    { ...handle, onlyIf: [refusesUpdates] },
    { ...handle, onlyIf: [{ anyOf: ['fields'] }] },
  ]),
  { ...scale, onlyIf: [coversReplicas] },
  { ...scale, onlyIf: [refusesUpdates, { ...coversReplicas, orUnset: true }] },
  { resources: { ...resources, among: ['namespaces'] }, operations: ['UPDATE'], entry: 'opt-out' },
];

/** In units of work, for each unit of the size of what is compared. */
const COMPARING_COST = 2;

function differsAt({ segments }: Pointer, object: KubeObject, oldObject: KubeObject, { budget }: Context): boolean {
  const versions = [object, oldObject].map((version) => locate(version, segments, budget));
  budget.spend(COMPARING_COST * sizeOf(versions));
  return !jsonEqual(versions[0], versions[1]);
}

function everyChange(object: KubeObject, oldObject: KubeObject, { budget }: Context): string[] {
  budget.spend(COMPARING_COST * sizeOf([object, oldObject]));
  const annotations = differingKeys(oldObject.metadata?.annotations, object.metadata?.annotations).filter(
    (key) => !BOOKKEEPING_ANNOTATIONS.includes(key),
  );
  return [
    ...changedSections(object, oldObject),
    ...differingKeys(oldObject.metadata?.labels, object.metadata?.labels).map((key) => `label ${key}`),
    ...annotations.map((key) => `annotation ${key}`),
  ];
}

/** Where every namespace is enforced by default, one without the label opts out by gaining it. */
function optsOut(namespace: KubeObject, oldNamespace: KubeObject): boolean {
  const [now, before] = [namespace, oldNamespace].map(({ metadata }) => own(metadata?.labels, MODE_LABEL));
  return before === 'enforce' ? now !== before : before === undefined && (now === 'audit' || now === 'disabled');
}

/** Kubernetes' controllers may change a protected object, and a Deployment that adopts one tells its controller how. */
function isUnsafeAdoption(
  object: KubeObject,
  oldObject: KubeObject,
  { fields }: Options,
  { request }: Context,
): boolean {
  if (formatApiResource(request.resource) !== REPLICA_SETS) return false;
  const [now, before] = [object, oldObject].map(controllerOf);
  if (!now || now.uid === before?.uid) return false;
  return (
    fields?.some(({ segments }) => SET_BY_DEPLOYMENT.some((set) => pointersOverlap(segments, set.segments))) ?? true
  );
}

function isSecretDeletion({ request }: Context): boolean {
  return request.operation === 'DELETE' && formatApiResource(request.resource) === SECRETS;
}

function forbiddenDeletion(object: KubeObject, context: Context): string | undefined {
  const { request } = context;
  if (request.userInfo.username === NAMESPACE_CONTROLLER && !isSecretDeletion(context)) return undefined;
  // This is also how the pods of a node that is gone are cleared away.
  if (object.kind === 'Pod' && hasFinished(object) && isFromController(request, ['pod-garbage-collector']))
    return undefined;
  return 'it may not be deleted';
}

function forbiddenChange(
  object: KubeObject,
  oldObject: KubeObject,
  settings: Options,
  context: Context,
): string | undefined {
  const { operations, fields } = settings;
  const { request } = context;
  if (request.subResource === 'scale') {
    // A Scale leaves out a count of zero.
    const [now, before] = [object, oldObject].map((version) => valueAt(version, ['spec', 'replicas']) ?? 0);
    return now === before ? undefined : '/spec/replicas may not be changed';
  }
  // The update that brings an object under protection is the last free one.
  if (!context.appliesTo(oldObject)) return undefined;
  if (isNamespaceRequest(request) && optsOut(object, oldObject)) return `its label ${MODE_LABEL} may not be changed`;
  if (!fields && !operations.includes('UPDATE')) return undefined;
  if (isUnsafeAdoption(object, oldObject, settings, context))
    return 'it may not be adopted, since its new owner could scale it';
  if (isFromController(request, REQUIRED_CONTROLLERS) || request.userInfo.username === 'system:kube-scheduler')
    return undefined;

  const changes =
    fields?.filter((pointer) => differsAt(pointer, object, oldObject, context)).map(({ text }) => text) ??
    everyChange(object, oldObject, context);
  if (changes.length > 0) return `its ${listSome(changes)} may not be changed`;
  return context.appliesTo(object) ? undefined : 'this update would end its protection';
}

export default defineMutator({
  name: 'protect',
  handles,
  needs: ['namespace'],
  shortcuts: { countsItsReading: true },
  options,

  validate(object, settings, context) {
    const { request, oldObject } = context;
    // The object's deletion has been accepted. What is left is clean-up, such as the kubelet's final delete.
    if (!oldObject || oldObject.metadata?.deletionTimestamp) return;
    const forbidden =
      request.operation === 'DELETE'
        ? forbiddenDeletion(oldObject, context)
        : forbiddenChange(object, oldObject, settings, context);
    if (!forbidden) return;
    if (!isSecretDeletion(context) && context.namespace.metadata.deletionTimestamp)
      context.skip('the namespace is terminating');
    // deletecollection has no request.name.
    const name = quote(oldObject.metadata?.name);
    context.deny(`${request.resource.resource} ${name} is protected, and ${forbidden}; ask for an exception`);
  },
});
