import assert from 'node:assert/strict';
import { test } from 'node:test';
import { admit, loadConfig, type AdmissionRequest, type Container, type Pod } from 'kube-patchbay';

const config = await loadConfig('patchbay.yaml');

function creationOf(container: Container): AdmissionRequest {
  return {
    uid: 'test',
    kind: { group: '', version: 'v1', kind: 'Pod' },
    resource: { group: '', version: 'v1', resource: 'pods' },
    namespace: 'shop',
    operation: 'CREATE',
    userInfo: { username: 'dev' },
    object: { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'app' }, spec: { containers: [container] } },
  };
}

async function envOf(container: Container): Promise<Container['env']> {
  const { object } = await admit(config, creationOf(container));
  return (object as Pod).spec.containers[0]?.env;
}

test('a container gets its share of the default limit', async () => {
  assert.deepEqual(await envOf({ name: 'app' }), [{ name: 'GOMEMLIMIT', value: String(768 * 2 ** 20) }]);
});

test("the app's own value stays", async () => {
  const env = [{ name: 'GOMEMLIMIT', value: '100MiB' }];
  assert.deepEqual(await envOf({ name: 'app', env }), env);
});
