// The pods and claims that a workload's controller would send to the API server.
import type { V1Volume } from '@kubernetes/client-node';
import { selectorOf } from '../kube/controllers.ts';
import { copyJson, formatPath, isRecord, own, valueAt, type Path } from '../kube/json.ts';
import { groupKindOf, nameOf, workloadOf } from '../kube/kinds.ts';
import { meetsRequirement, requirementsOf, type LabelSelector, type Requirement } from '../kube/label-selector.ts';
import { KNOWN_WORKLOADS, type PodOrigin, type WorkloadKinds } from '../kube/model/overlay/workloads.ts';
import { pinTo, setRequiredTerms } from '../kube/node-affinity.ts';
import type { KubeObject, Metadata, Pod, PodSpec, StringMap } from '../kube/objects.ts';
import { PLACEHOLDERS, type Placeholders } from './placeholders.ts';
import { partAt, podTemplatesOf } from './pod-templates.ts';
import { shapeFindings } from './shape.ts';

/** Where a simulated object comes from. */
export interface Provenance {
  readonly role: 'object' | 'pod' | 'claim';
  /** Where its template is in the manifest, or that of the pod with the ephemeral volume. Empty for the object itself. */
  readonly path: Path;
  /** An ephemeral volume's, which the manifest may not have. */
  readonly template?: unknown;
  /** The steps' edits cannot be written to its template. */
  readonly isReadOnly?: boolean;
  /** Tells it from the others in messages. A workload's only pod needs none. */
  readonly label?: string;
}

/** A pod or a claim that a controller creates for its owner. */
export interface Dependent extends Provenance {
  readonly role: 'pod' | 'claim';
  readonly object: KubeObject;
  /** The name of the controller's service account. An operator's is not known. */
  readonly controller: string | undefined;
  /** A pod's controller, with no more than its kind and its selector. */
  readonly owner?: KubeObject;
}

/** A StatefulSet's claim outlives its pod, so a pod that replaces another needs no new one. */
export function isKeptClaim({ role, template }: Provenance): boolean {
  return role === 'claim' && template === undefined;
}

interface PodCreator {
  readonly controller: string | undefined;
  readonly owner: { apiVersion: string; kind: string; name: string };
  readonly labels?: StringMap;
  /** Those of `labels` that replace the template's own, since they go into the template of an object in between. */
  readonly imposedLabels?: StringMap;
}

function creatorOf(workload: KubeObject, made: PodOrigin, kinds: WorkloadKinds): PodCreator {
  const { apiVersion = '', kind = '' } = workload;
  const { name, suffix } = made;
  const { creates, controller, podLabels } = workloadOf(workload, kinds) ?? {};
  const labels = podLabels?.(made);
  if (!creates) return { controller, owner: { apiVersion, kind, name }, labels };
  const inner = creatorOf(creates, { ...made, name: `${name}-${creates.nameSuffix?.(made) ?? suffix}` }, kinds);
  return { ...inner, labels: { ...labels, ...inner.labels }, imposedLabels: { ...labels, ...inner.imposedLabels } };
}

/** The controller puts each of these in the place of one with the same key and effect, or else at the end. */
function withDaemonTolerations(spec: PodSpec): PodSpec {
  const tolerations = [...(spec.tolerations ?? [])];
  const conditions = ['not-ready', 'unreachable', 'disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
  if (spec.hostNetwork) conditions.push('network-unavailable');
  for (const [index, condition] of conditions.entries()) {
    const key = `node.kubernetes.io/${condition}`;
    const effect = index < 2 ? 'NoExecute' : 'NoSchedule';
    const at = tolerations.findIndex((own) => own.key === key && own.effect === effect && own.operator === 'Exists');
    tolerations[at < 0 ? tolerations.length : at] = { key, operator: 'Exists', effect };
  }
  return { ...spec, tolerations };
}

/** The template's required terms only choose the nodes. In each pod, the name of its node takes their place. */
function withNodePin(spec: PodSpec, nodeName: string): PodSpec {
  const result = { ...spec, affinity: copyJson(spec.affinity) };
  setRequiredTerms(result, [{ matchFields: [pinTo(spec.nodeName || nodeName)] }]);
  return result;
}

export function claimTemplatesOf(workload: KubeObject): KubeObject[] {
  const path = workloadOf(workload)?.claimTemplates;
  return ((path && valueAt(workload, path)) ?? []) as KubeObject[];
}

function withIdentity(spec: PodSpec, workload: KubeObject, podName: string): PodSpec {
  const names = new Set(claimTemplatesOf(workload).map(nameOf));
  const claimed = (name: string): V1Volume => ({ name, persistentVolumeClaim: { claimName: `${name}-${podName}` } });
  const own = spec.volumes ?? [];
  const ownNames = new Set(own.map(({ name }) => name));
  const volumes = [
    ...[...names].filter((name) => !ownNames.has(name)).map(claimed),
    ...own.map((volume) => (names.has(volume.name) ? claimed(volume.name) : volume)),
  ];
  const subdomain = valueAt(workload, ['spec', 'serviceName']);
  return {
    ...spec,
    hostname: podName,
    ...(typeof subdomain === 'string' && { subdomain }),
    ...(volumes.length > 0 && { volumes }),
  };
}

function podOf(
  workload: KubeObject,
  template: Partial<Pod>,
  { owner, labels, imposedLabels }: PodCreator,
  { uid, ordinal, nodeName }: Placeholders,
): Pod {
  const { labels: own, annotations, finalizers } = template.metadata ?? {};
  const metadata: Metadata = {
    generateName: `${owner.name}-`,
    ...((own ?? labels) && { labels: { ...labels, ...own, ...imposedLabels } }),
    ...(annotations && { annotations }),
    ...(finalizers != null && { finalizers }),
    ownerReferences: [{ ...owner, uid, controller: true }],
  };
  let spec = template.spec ?? { containers: [] };
  if (groupKindOf(workload) === 'DaemonSet.apps') spec = withNodePin(withDaemonTolerations(spec), nodeName);
  if (groupKindOf(workload) === 'StatefulSet.apps') {
    metadata.name = `${owner.name}-${ordinal}`;
    spec = withIdentity(spec, workload, metadata.name);
  }
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec };
}

/** A selector stands beside its template. */
function selectorBeside(workload: KubeObject, template: Path): LabelSelector {
  return selectorOf(workload, [...template.slice(0, -1), 'selector']);
}

const SELECTING_LABELS = Object.values(KNOWN_WORKLOADS).flatMap(({ selectingLabel }) => selectingLabel ?? []);

/** With the labels that controllers add to both the pod and the selector. */
function ownerOf(workload: KubeObject, template: Path, { owner, labels }: PodCreator, pod: Pod): KubeObject {
  const { matchLabels, matchExpressions = [] } = selectorBeside(workload, template);
  const added = Object.entries(pod.metadata?.labels ?? {}).filter(
    ([key]) => SELECTING_LABELS.includes(key) && own(labels, key),
  );
  const selector = { matchLabels: { ...matchLabels, ...Object.fromEntries(added) }, matchExpressions };
  return { apiVersion: owner.apiVersion, kind: owner.kind, spec: { selector } };
}

function claimOf(workload: KubeObject, template: KubeObject, podName: string): KubeObject {
  const labels = { ...template.metadata?.labels, ...selectorOf(workload, ['spec', 'selector']).matchLabels };
  const metadata = { ...template.metadata, name: `${nameOf(template)}-${podName}`, labels };
  return { ...template, apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata };
}

/** With a made-up end where the API server would generate one. */
function storedNameOf(object: KubeObject, suffix: string): string {
  return object.metadata?.name || `${nameOf(object)}${suffix}`;
}

/** The first pod of each template of a workload that has the server's defaults, and a StatefulSet's first claims. */
export function dependentsOf(workload: KubeObject, placeholders = PLACEHOLDERS, kinds = KNOWN_WORKLOADS): Dependent[] {
  const templates = podTemplatesOf(workload, kinds).filter(({ fault }) => !fault);
  if (templates.length === 0) return [];
  const { suffix, ordinal } = placeholders;
  const name = storedNameOf(workload, suffix);
  const pods = templates.map(({ path, template, isReadOnly }): Dependent => {
    const creator = creatorOf(workload, { ...placeholders, name, part: partAt(workload, path, kinds) }, kinds);
    const object = podOf(workload, template, creator, placeholders);
    const [owner, label] = [ownerOf(workload, path, creator, object), templates.length > 1 ? formatPath(path) : ''];
    return { role: 'pod', path, object, owner, controller: creator.controller, isReadOnly, label };
  });
  const controller = workloadOf(workload)?.controller;
  const claims = claimTemplatesOf(workload).map((claim, index): Dependent => {
    const object = claimOf(workload, claim, `${name}-${ordinal}`);
    const path = [...(workloadOf(workload)?.claimTemplates ?? []), index];
    // A StatefulSet's claim templates cannot be updated.
    return { role: 'claim', path, object, controller, isReadOnly: true, label: `claim ${nameOf(object)}` };
  });
  return [...pods, ...claims];
}

/**
 * The claims of an admitted pod's generic ephemeral volumes, which a step may have added.
 *
 * @param path of the pod's template
 */
export function ephemeralClaimsOf(pod: KubeObject, path: Path, { suffix, uid } = PLACEHOLDERS): Dependent[] {
  const volumes = (pod as Partial<Pod>).spec?.volumes;
  if (groupKindOf(pod) !== 'Pod' || !Array.isArray(volumes)) return [];
  const podName = storedNameOf(pod, suffix);
  const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name: podName, uid, controller: true }];
  return volumes.flatMap(({ name, ephemeral }): Dependent[] => {
    const template = ephemeral?.volumeClaimTemplate;
    if (!isRecord(template)) return [];
    const { labels, annotations } = template.metadata ?? {};
    const metadata = { name: `${podName}-${name}`, labels, annotations, ownerReferences };
    const object = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: template.spec };
    if (shapeFindings(object).length > 0) return [];
    const [controller, label] = ['ephemeral-volume-controller', `claim of volume ${name}`];
    return [{ role: 'claim', path, object, controller, isReadOnly: true, label, template }];
  });
}

/** What a pod, as its controller sent it, must go on meeting for that controller to count it as its own. */
export function ownershipRequirements(pod: KubeObject, owner: KubeObject = {}): Requirement[] {
  const requirements = requirementsOf(selectorOf(owner, ['spec', 'selector']));
  return requirements.filter((requirement) => meetsRequirement(requirement, pod.metadata?.labels));
}
