// Makes the request that a test describes.
import { compiledOnce, Ignored, listOfKind } from '../custom-resources/kind.ts';
import { namespaceConfig } from '../custom-resources/namespace-config/index.ts';
import type { Config } from '../engine/config.ts';
import { warningLines } from '../engine/notices.ts';
import type { ObjectRead } from '../engine/reader.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { originOfName } from '../engine/step.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quote, suggest } from '../kube/text.ts';
import { effectOf, type Effect } from '../preview/effect.ts';
import { admitAlone, admitCreation } from '../simulate/creation.ts';
import { exactly } from '../simulate/manifests.ts';
import { apiResourceOfObject, ObjectReader } from '../simulate/object-reader.ts';
import { PLACEHOLDERS } from '../simulate/placeholders.ts';
import { asReceived, requestFor } from '../simulate/requests.ts';
import { findingsError, type Finding } from '../yaml/findings.ts';
import { inputsOf, type Test } from './inputs.ts';
import type { WrittenTest } from './schema.ts';

/** The effect, with exact integers in its object. */
export interface Observed extends Effect {
  readonly warnings: readonly string[];
  readonly input: unknown;
}

function unknownSteps({ expect }: WrittenTest, config: Config, held: ObjectReader, namespace: string): Finding[] {
  const tenants = held.list(listOfKind(namespaceConfig, namespace)).flatMap((object) => {
    const steps = compiledOnce(namespaceConfig, object);
    return steps instanceof Ignored ? [] : steps;
  });
  const names = [...tenants, ...config.steps].map(({ name }) => name);
  return Object.keys(expect.steps ?? {})
    .filter((name) => !names.includes(name))
    .map((name) => {
      const lack = originOfName(name) === 'tenant' ? "the namespace's NamespaceConfigs have" : 'the config has';
      return { path: ['expect', 'steps', name], message: `${lack} no such step; ${suggest(name, names)}` };
    });
}

function contradictionsIn(written: WrittenTest, object: KubeObject, oldObject?: KubeObject): Finding[] {
  const findings: Finding[] = [];
  const [given, own] = [written.namespace?.name, object.metadata?.namespace];
  if (given && own && given !== own) {
    findings.push({ path: ['namespace'], message: `is ${quote(given)}, but the input is in ${quote(own)}` });
  }
  if (oldObject && groupKindOf(oldObject) !== groupKindOf(object)) {
    findings.push({
      path: ['oldObject'],
      message: `is a ${groupKindOf(oldObject)}, but the input is a ${groupKindOf(object)}`,
    });
  }
  const { subresource = 'status' } = written;
  if (subresource !== 'status' && (subresource === 'scale') === (groupKindOf(object) === 'Pod')) {
    const wanted = subresource === 'scale' ? 'workload' : 'Pod';
    findings.push({ path: ['input'], message: `for ${subresource}, give the ${wanted} itself` });
  }
  return findings;
}

/** Throws an `InputError` if the test cannot be run. */
export async function perform(test: Test, config: Config, placeholders = PLACEHOLDERS): Promise<Observed> {
  const { operation, subresource, user, now } = test.written;
  const { manifest, oldObject, held } = await inputsOf(test, config);
  const { object } = manifest;
  const namespace = object.metadata?.namespace || (test.written.namespace?.name ?? 'default');
  const objects = new ObjectReader(held, namespace);
  const contradictions = [
    ...unknownSteps(test.written, config, objects, namespace),
    ...contradictionsIn(test.written, object, oldObject),
  ];
  if (contradictions.length > 0) throw findingsError(test.document, contradictions);

  if (test.written.namespace ?? !objects.get({ apiResource: 'namespaces', name: namespace }))
    objects.add({ apiVersion: 'v1', kind: 'Namespace', metadata: { ...test.written.namespace, name: namespace } });
  const request = requestFor({ operation, subresource, object, oldObject, namespace, user }, placeholders);
  // An eviction or a scale is about the test's object, which need not have a name.
  const isParent = ({ apiResource }: ObjectRead): boolean =>
    !!subresource && apiResource === apiResourceOfObject(object);
  const cluster = new Snapshot({
    get: (read) => (isParent(read) ? asReceived(oldObject ?? object, namespace, placeholders) : objects.get(read)),
    list: (read) => objects.list(read),
  });
  const given = { cluster, now, kubeVersion: test.kubeVersion };
  const admissions =
    operation === 'CREATE' && !subresource
      ? admitCreation(config, object, { ...given, namespace, user, placeholders })
      : [admitAlone(config, request, given)];
  const effect = effectOf(config, object, admissions);
  return {
    ...effect,
    warnings: warningLines(effect.notices),
    input: exactly(manifest, object),
    object: exactly(manifest, effect.object),
  };
}
