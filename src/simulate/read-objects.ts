// Which objects of an input a config reads, beside those that it admits.
import { CUSTOM_KINDS } from '../custom-resources/index.ts';
import { apiResourceOf, settingsOf } from '../custom-resources/kind.ts';
import { namespaceConfig } from '../custom-resources/namespace-config/index.ts';
import type { Config } from '../engine/config.ts';
import type { ConfigRead } from '../engine/reader.ts';
import { SELECTED_BY } from '../engine/selected-labels.ts';
import { ACCOUNT_READ } from '../engine/service-account.ts';
import { LIMIT_RANGES_READ } from '../engine/zero-requests.ts';
import { controllerOf } from '../kube/controllers.ts';
import { apiResourceOfObject, groupKindOf, workloadOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { builtInNamed } from '../steps/built-ins.ts';
import { PLUGIN_READS } from './built-in-admission.ts';
import { definitionsIn, isDefinition, type Definitions } from './definitions.ts';
import { isSourceOf } from './synced-objects.ts';

/** Built-in mutators read these only as an object's controller, or as a pod's account. */
const CONTROLLERS_AND_ACCOUNTS = new Set([...Object.values(SELECTED_BY).flat(), ACCOUNT_READ.apiResource]);

/** Those of the config's `reads` that may give this object, as far as its manifest tells. */
export function readsOfObject(object: KubeObject, { reads = {} }: Config, definitions?: Definitions): ConfigRead[] {
  const { name, namespace } = object.metadata ?? {};
  return Object.values(reads).filter(
    (read) =>
      read.apiResource === apiResourceOfObject(object, definitions) &&
      (read.name ?? name) === name &&
      (!namespace || (read.namespace ?? namespace) === namespace),
  );
}

/** Tells which objects of an input can change what a config does to others. */
export function isReadAmong(input: readonly KubeObject[], config: Config): (object: KubeObject) => boolean {
  const hasPods = input.some((object) => groupKindOf(object) === 'Pod' || workloadOf(object, config.workloads.kinds));
  const hasNamespace = input.some((object) => groupKindOf(object) === 'Namespace');
  const ofTenants = settingsOf(namespaceConfig, config)?.mutators.flatMap((name) => builtInNamed(name) ?? []) ?? [];
  const declared = [...config.steps.map(({ mutator }) => mutator), ...ofTenants]
    .flatMap(({ reads = [] }) => reads)
    .filter(({ apiResource, platformOnly }) => !platformOnly || !CONTROLLERS_AND_ACCOUNTS.has(apiResource));
  const reads = [PLUGIN_READS.runtimeClass, ...(hasPods ? [ACCOUNT_READ, LIMIT_RANGES_READ] : []), ...declared];
  const resources = new Set([
    'namespaces',
    ...CUSTOM_KINDS.map(apiResourceOf),
    ...reads.map((read) => read.apiResource),
    ...config.steps.flatMap(({ targets }) => targets.flatMap(({ contents = [] }) => (hasNamespace ? contents : []))),
  ]);
  const controllers = new Set(
    input.flatMap((object) => controllerOf(object) ?? []).map(({ kind, name }) => `${kind}/${name}`),
  );
  const definitions = definitionsIn(input);
  // A definition tells the plural, by which a read finds the objects.
  const definesRead = (object: KubeObject): boolean =>
    Object.values(config.reads ?? {}).some((read) => read.apiResource === object.metadata?.name) &&
    isDefinition(object);
  return (object) =>
    resources.has(apiResourceOfObject(object)) ||
    readsOfObject(object, config, definitions).length > 0 ||
    definesRead(object) ||
    !!config.objects?.some((entry) => isSourceOf(entry, object)) ||
    controllers.has(`${object.kind}/${object.metadata?.name}`);
}
