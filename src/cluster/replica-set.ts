// What a ReplicaSet of the chart's Deployment tells about its replicas.
import { createHash } from 'node:crypto';
import type { V1ReplicaSet } from '@kubernetes/client-node';
import type { SourceFile } from '../config/files.ts';
import { DEPLOYMENT_REVISION } from '../kube/annotations.ts';
import { valueAt } from '../kube/json.ts';
import { managerOf } from '../kube/managed-fields.ts';
import type { KubeObject } from '../kube/objects.ts';

const CONFIG_ANNOTATION = 'patchbay.k8s/config';
const CONFIGS_ANNOTATION_PREFIX = 'configs.patchbay.k8s/';
const MODULE_ANNOTATION_PREFIX = 'modules.patchbay.k8s/';

export interface ReplicaSet extends KubeObject {
  readonly name: string;
  readonly uid: string;
  /** Of the Deployment that controls it. A name would also fit a deleted Deployment's. */
  readonly deploymentUid: string | undefined;
  /** A rollback gives an old ReplicaSet the highest revision. */
  readonly revision: number;
  /** In the order in which its replicas read them. */
  readonly configFiles: readonly SourceFile[] | undefined;
  /** Equal for equal images and modules. */
  readonly codeDigest: string;
  /** True as soon as `spec.replicas` asks for a pod, so that other replicas know well before that pod answers. */
  readonly hasPods: boolean;
  readonly hasReadyPods: boolean;
  /** When its number of replicas was last changed, by the API server's clock. */
  readonly scaledAt: number | undefined;
}

type Template = NonNullable<V1ReplicaSet['spec']>['template'];

/** The chart's `extraArgs` can name other files, and the annotations are then a config that nobody serves. */
function namesOtherFiles(args: readonly string[]): boolean {
  const configs = args.filter((arg) => /^(-c|--config(=|$))/.test(arg));
  const hasOther = configs.some((arg) => !/^--config=\/app\/config(\/patchbay\.yaml)?$/.test(arg));
  return args.includes('serve') && (hasOther || args.some((arg) => /^--values(=|$)/.test(arg)));
}

/** The chart's `config`, and then its `configs`. */
function configFilesOf(template: Template): SourceFile[] | undefined {
  const annotations = template?.metadata?.annotations ?? {};
  const first = annotations[CONFIG_ANNOTATION];
  if (first === undefined || template?.spec?.containers.some(({ args = [] }) => namesOtherFiles(args)))
    return undefined;
  const others = Object.entries(annotations)
    .filter(([key]) => key.startsWith(CONFIGS_ANNOTATION_PREFIX))
    .map(([key, text]) => ({ file: key.slice(CONFIGS_ANNOTATION_PREFIX.length), text }))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
  return [{ file: 'config', text: first }, ...others];
}

function codeDigestOf(template: Template): string {
  const annotations = Object.entries(template?.metadata?.annotations ?? {});
  const modules = annotations.filter(([key]) => key.startsWith(MODULE_ANNOTATION_PREFIX));
  const images = template?.spec?.containers.map(({ image }) => image);
  return createHash('sha256')
    .update(JSON.stringify([images, modules]))
    .digest('base64');
}

function scaledAtOf(object: KubeObject): number | undefined {
  if (object.metadata?.generation === 1) return undefined;
  const scaler = managerOf(object, ['spec', 'replicas']);
  return Date.parse(String(valueAt(scaler, ['time']))) || undefined;
}

export function summarizeReplicaSet(object: KubeObject): ReplicaSet {
  const { name = '', namespace, uid, annotations, ownerReferences } = object.metadata ?? {};
  const { spec, status } = object as V1ReplicaSet;
  return {
    metadata: { name, namespace },
    name,
    uid: String(uid),
    deploymentUid: ownerReferences?.find(({ controller, kind }) => controller && kind === 'Deployment')?.uid,
    revision: Number(annotations?.[DEPLOYMENT_REVISION]) || 0,
    configFiles: configFilesOf(spec?.template),
    codeDigest: codeDigestOf(spec?.template),
    hasPods: !!spec?.replicas || !!status?.replicas,
    hasReadyPods: !!status?.readyReplicas,
    scaledAt: scaledAtOf(object),
  };
}
