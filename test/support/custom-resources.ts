import { definitionOf } from '../../src/custom-resources/definition.ts';
import { CUSTOM_KINDS } from '../../src/custom-resources/index.ts';
import { collectionPath } from './control-plane.ts';
import { eventually } from './processes.ts';

const apiVersion = 'patchbay.k8s/v1';

/** Creates both CRDs, and waits until their kinds are served. */
export async function installDefinitions(cluster) {
  for (const custom of CUSTOM_KINDS) await cluster.create(definitionOf(custom));
  for (const { kind } of CUSTOM_KINDS)
    await eventually(kind, () => cluster.must('GET', collectionPath({ apiVersion, kind })));
}
