// The reference job, and what it means for two servers to have done it alike.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { objectsIn } from '../test/support/corpus.ts';
import { ROOT } from '../test/support/processes.ts';

export const jobFile = (name) => join(ROOT, 'bench/job', name);

export const CONFIG = jobFile('reference-config.yaml');
export const [POD] = objectsIn(jobFile('reference-pod.yaml'));
export const REVIEW = JSON.parse(readFileSync(jobFile('reference-review.json'), 'utf8'));

/** Leaves out each server's own bookkeeping, the autoscaler's annotation that only Patchbay adds, and the token volume's random name. */
function comparable({ metadata, spec }) {
  const annotations = Object.entries(metadata.annotations).filter(
    ([key]) => !/patchbay\.k8s|pepr\.dev|safe-to-evict/.test(key),
  );
  const text = JSON.stringify({ labels: metadata.labels, annotations: Object.fromEntries(annotations), spec });
  return JSON.parse(text.replace(/kube-api-access-\w+/g, 'kube-api-access'));
}

/** One mark of each step. */
export function assertJobDone({ metadata, spec }) {
  assert.equal(spec.containers.at(-1).name, 'log-agent');
  assert.equal(metadata.labels['example.com/team'], 'shop');
  for (const { resources, securityContext } of [...spec.initContainers, ...spec.containers]) {
    assert.ok(resources.requests.memory && resources.limits.memory);
    assert.ok(!securityContext?.privileged);
  }
  assert.equal(spec.nodeSelector['example.com/pool'], 'general');
  assert.ok(spec.tolerations.some(({ key }) => key === 'example.com/dedicated'));
}

export function assertSamePod(podsByServer) {
  const [[, first], ...others] = Object.entries(podsByServer);
  assertJobDone(first);
  for (const [name, pod] of others) assert.deepEqual({ [name]: comparable(pod) }, { [name]: comparable(first) });
}
