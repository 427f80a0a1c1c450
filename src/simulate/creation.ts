// What creating an object would do: to the object itself, and to what its controller then creates.
import { customKindOf, customKindsOf, idleNotices, reviewObject } from '../custom-resources/index.ts';
import { settingsOf, type CustomKind } from '../custom-resources/kind.ts';
import { namespaceConfig } from '../custom-resources/namespace-config/index.ts';
import type { Config, Phases } from '../engine/config.ts';
import { readIn, resolveHandles } from '../engine/handles.ts';
import type { Notice } from '../engine/notices.ts';
import type { Edit } from '../engine/outcome.ts';
import type { Environment } from '../engine/plan.ts';
import { ReadFailure } from '../engine/snapshot.ts';
import { decide, type Verdict } from '../engine/verdict.ts';
import { LIMIT_RANGES_READ } from '../engine/zero-requests.ts';
import { SIMULATED_CONTROLLER, type AdmissionRequest } from '../kube/admission.ts';
import { controllerUser } from '../kube/controllers.ts';
import { formatApiResource, groupKindOf } from '../kube/kinds.ts';
import { resourceDefaultsOf } from '../kube/limit-range.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { withAccount, withRuntimeClass } from './built-in-admission.ts';
import type { Definitions } from './definitions.ts';
import { decideWithRefill, withResourceDefaults } from './limit-ranger.ts';
import { PLACEHOLDERS, type Placeholders } from './placeholders.ts';
import { unsimulatedPodNotices } from './pod-templates.ts';
import { namespaceOrDefault, requestFor, type User } from './requests.ts';
import { withoutUnsureDenials } from './unsure-denials.ts';
import { dependentsOf, ephemeralClaimsOf, type Dependent, type Provenance } from './workloads.ts';

export interface CreationOptions extends Environment {
  /** For an object that names none. */
  readonly namespace: string;
  /** Who creates the object. Its pods come from their controller all the same. */
  readonly user?: User;
  readonly placeholders?: Placeholders;
  readonly definitions?: Definitions;
  /**
   * The object and the Reader's are manifests. Pods then get what their ServiceAccount gives, which costs no call, and a
   * denial that rests on what an operator may add is only a warning.
   */
  readonly fromFiles?: boolean;
  /** Is called after each request, and may throw: a small object can stand for any number of pods and claims. */
  readonly onAdmission?: (admission: Admission) => void;
}

export interface Admission extends Provenance {
  /** Its object has the API server's defaults, and so has the verdict's. */
  readonly request: AdmissionRequest;
  readonly verdict: Verdict;
}

/** The enforced edits in the order that they were made, which over several rounds is not the order of the steps. */
export function editsInOrder({
  request,
  verdict,
}: {
  request: Pick<AdmissionRequest, 'object'>;
  verdict: Verdict;
}): (Edit & { step: string })[] {
  const next = new Map<unknown, Edit & { step: string }>();
  for (const { step, outcome, edits } of verdict.steps) {
    if (outcome !== 'audited') for (const edit of edits) next.set(edit.before, { ...edit, step: step.name });
  }
  const edits = [];
  for (let edit = next.get(request.object); edit; edit = next.get(edit.after)) edits.push(edit);
  return edits;
}

export function isAllowed(admissions: readonly Admission[]): boolean {
  return admissions.every(({ verdict }) => verdict.allowed);
}

function takesPods(config: Config): boolean {
  const resources = customKindsOf(config).flatMap(({ handles }) => resolveHandles(handles, ['mutate'], {}));
  return [...resources, ...config.steps.flatMap(({ targets }) => targets)].some(({ resource }) => resource === 'pods');
}

/** The made-up user is trusted with tenants' steps. An operator is not, if the config trusts nobody by name. */
function operatorUnder(config: Config, { user } = PLACEHOLDERS): User | undefined {
  const tenants = settingsOf(namespaceConfig, config);
  return tenants && tenants.users.length + tenants.groups.length === 0 ? { name: `${user}-operator` } : undefined;
}

function creationOf(object: KubeObject, options: CreationOptions): AdmissionRequest {
  const { namespace, user, placeholders, cluster, definitions, kubeVersion } = options;
  const request = requestFor({ operation: 'CREATE', object, namespace, user, kubeVersion }, placeholders);
  const plural = definitions?.get(groupKindOf(object))?.plural;
  if (plural) return { ...request, resource: { ...request.resource, resource: plural } };
  if (groupKindOf(object) !== 'Pod') return request;
  const pod = withRuntimeClass(request.object as Pod, cluster);
  return { ...request, object: options.fromFiles ? withAccount(pod, request, cluster) : pod };
}

export function requestForDependent(
  config: Config,
  { object, controller, owner }: Dependent,
  options: CreationOptions,
): AdmissionRequest {
  const user = controller ? { name: controllerUser(controller) } : operatorUnder(config, options.placeholders);
  return { ...creationOf(object, { ...options, user }), [SIMULATED_CONTROLLER]: owner };
}

/** A request that creates nothing else. */
export function admitAlone(config: Config, request: AdmissionRequest, environment: Environment): Admission {
  return { role: 'object', path: [], request, verdict: decide(config, request, 'both', environment) };
}

/** A new object as the webhook receives it, and how to decide on it. Only for a pod do LimitRanges make a difference. */
function underLimitRanges(
  request: AdmissionRequest,
  environment: Environment,
): { request: AdmissionRequest; admit: (config: Config, object: KubeObject) => Verdict } {
  const decideBy = (config: Config, object: KubeObject, phases: Phases = 'both'): Verdict =>
    decide(config, { ...request, object }, phases, environment);
  const sent = request.object ?? {};
  const listed =
    groupKindOf(sent) === 'Pod' ? environment.cluster.list(readIn(LIMIT_RANGES_READ, request.namespace ?? '')) : [];
  const defaults = listed instanceof ReadFailure ? undefined : resourceDefaultsOf(listed);
  if (!defaults) return { request, admit: decideBy };
  const fill = (pod: Pod): Pod => withResourceDefaults(pod, defaults);
  return {
    request: { ...request, object: fill(sent as Pod) },
    admit: (config, object) =>
      decideWithRefill(object as Pod, fill, (pod, phases) => decideBy(config, pod, phases), environment.kubeVersion),
  };
}

/** As `admitAlone`, for an object that has yet to get a LimitRange's defaults. */
export function admitNew(config: Config, sent: AdmissionRequest, environment: Environment): Admission {
  const { request, admit } = underLimitRanges(sent, environment);
  return { role: 'object', path: [], request, verdict: admit(config, request.object ?? {}) };
}

/** With the verdict of a custom resource's own webhook entry, which is registered only if the config turns its kind on. */
function withOwnReview(verdict: Verdict, kind: CustomKind, config: Config, now?: Date): Verdict {
  const { object, original } = verdict;
  const review = config.extensions.has(kind)
    ? reviewObject(kind, object, config, now)
    : { allowed: true, notices: idleNotices(kind, object, config, now) };
  const notices = [...verdict.notices, ...review.notices];
  return { ...verdict, ...review, notices, object: review.allowed ? object : original };
}

/** The webhook's rules are for namespaced objects, so the API server admits a cluster-scoped one without calling. */
function admitUnsent(config: Config, request: AdmissionRequest, environment: Environment): Admission {
  const resource = formatApiResource(request.resource);
  const text = (): string => `is never called for ${resource}, which is cluster-scoped`;
  const notices = config.steps
    .filter(({ targets }) => targets.some((target) => target.resource === resource))
    .map(({ name }): Notice => ({ type: 'no-effect', step: name, text }));
  const takes = { mutate: new Set<string>(), validate: new Set<string>(), withParent: new Set<string>() };
  const steps = config.steps.map((step) => ({ ...step, takes }));
  const admission = admitAlone({ ...config, steps }, request, environment);
  return { ...admission, verdict: { ...admission.verdict, notices } };
}

/** The object's own admission comes first, and the claims of ephemeral volumes last. A denied object creates nothing. */
export function admitCreation(config: Config, object: KubeObject, given: CreationOptions): Admission[] {
  const options = { ...given, namespace: namespaceOrDefault(object, given.namespace) };
  const { placeholders } = options;
  const { kinds } = config.workloads;
  const isSent = !options.definitions?.get(groupKindOf(object))?.isClusterScoped;
  const own = (isSent ? admitNew : admitUnsent)(config, creationOf(object, options), options);
  options.onAdmission?.(own);
  const { verdict } = own;
  if (!verdict.allowed || !isSent) return [own];
  const customKind = customKindOf(object);
  if (customKind) return [{ ...own, verdict: withOwnReview(verdict, customKind, config, options.now) }];

  const admitDependent = (dependent: Dependent): Admission => {
    const { request, admit } = underLimitRanges(requestForDependent(config, dependent, options), options);
    const sent = request.object as Pod;
    const isUnsure = options.fromFiles && dependent.role === 'pod';
    const admission = {
      ...dependent,
      request,
      verdict: isUnsure ? withoutUnsureDenials(config, verdict.object, sent, admit) : admit(config, sent),
    };
    options.onAdmission?.(admission);
    return admission;
  };
  const notices = [...verdict.notices, ...(takesPods(config) ? unsimulatedPodNotices(verdict.object, kinds) : [])];
  const admissions: Admission[] = [
    { ...own, verdict: { ...verdict, notices } },
    ...dependentsOf(verdict.object, placeholders, kinds).map(admitDependent),
  ];
  const claims = admissions.flatMap(({ verdict, path }) =>
    verdict.allowed ? ephemeralClaimsOf(verdict.object, path, placeholders) : [],
  );
  return [...admissions, ...claims.map(admitDependent)];
}
