import { admit } from '../../../src/engine/admit.ts';
import { deployment } from '../../support/objects.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';
import { problemsWith, requestsTaken } from '../../support/steps.ts';

const apiResources = ['deployments.apps', 'secrets'];
const DELETES = ['DELETE deployments.apps', 'DELETE namespaces', 'DELETE secrets'];
const UPDATES = ['UPDATE deployments.apps', 'UPDATE secrets'];
const SCALE = 'UPDATE deployments.apps/scale';

test.each([
  [{}, DELETES],
  [{ operations: ['UPDATE'] }, [...UPDATES, SCALE]],
  [{ fields: ['/spec/replicas'] }, [...DELETES, ...UPDATES, SCALE]],
  [{ operations: ['UPDATE'], fields: ['/spec'] }, [...UPDATES, SCALE]],
  [{ operations: ['UPDATE'], fields: ['/spec/paused'] }, UPDATES],
])('registers only what %j needs', async (options, requests) => {
  expect(await requestsTaken('protect', { apiResources, ...options }, 'validate')).toEqual([...requests].sort());
});

test.each([
  [{}, /apiResources: is missing/],
  [{ apiResources, operations: ['CREATE'] }, /"CREATE" is not allowed/],
  [{ apiResources, fields: [] }, /is an empty list/],
  [{ apiResources, fields: ['spec.replicas'] }, /is not a JSON Pointer/],
  [{ apiResources, fields: ['/metadata/finalizers'] }, /only labels and annotations/],
  [{ apiResources, fields: ['/status'] }, /only labels and annotations/],
  [{ apiResources, fields: ['/metadata/labels', '/statusPage'] }, /^none$/],
])('judges the options %j', async (options, problem) => {
  expect(await problemsWith('protect', options)).toMatch(problem);
});

async function allowsUpdate(options, oldObject, object) {
  const config = await configOf([{ mutator: 'protect', options: { operations: ['UPDATE'], ...options } }]);
  return (await admit(config, requestFor(object, { oldObject }))).allowed;
}

describe('a value is compared along with its entry', () => {
  const [app, confined] = [{ name: 'app' }, { name: 'app', securityContext: { runAsUser: 1 } }];
  const decoy = { ...confined, name: 'decoy' };
  const port = { name: 'http', containerPort: 80, hostPort: 80 };

  test.each([
    ['*/securityContext', { containers: [confined] }, { containers: [app, decoy] }, false],
    ['0/securityContext', { containers: [confined] }, { containers: [decoy, app] }, false],
    ['app/securityContext', { containers: [confined] }, { initContainers: [confined], containers: [] }, false],
    ['*/securityContext', { containers: [confined] }, { containers: [{ name: 'new' }, confined] }, true],
    ['*/args/*', { containers: [{ ...app, args: ['a'] }] }, { containers: [app, { name: 'b', args: ['a'] }] }, false],
    [
      'app/ports/*/hostPort',
      { containers: [{ ...app, ports: [port] }] },
      { containers: [{ ...app, ports: [{ ...port, containerPort: 81 }] }] },
      false,
    ],
    [
      'app/ports/http/hostPort',
      { containers: [{ ...app, ports: [port] }] },
      { containers: [{ ...app, ports: [{ ...port, containerPort: 81 }] }] },
      true,
    ],
    [
      'app/envFrom/*/prefix',
      { containers: [{ ...app, envFrom: [{ prefix: 'A' }, {}] }] },
      { containers: [{ ...app, envFrom: [{}, { prefix: 'A' }] }] },
      false,
    ],
  ])('/spec/containers/%s, from %j to %j', async (pointer, before, after, allowed) => {
    const options = { apiResources: ['pods'], fields: [`/spec/containers/${pointer}`] };
    expect(await allowsUpdate(options, pod(before), pod(after))).toBe(allowed);
  });
});

test.each([
  [undefined, undefined, 'new', false],
  [undefined, 'old', 'new', false],
  [undefined, 'old', undefined, true],
  [['/spec'], undefined, 'new', false],
  [['/metadata/annotations/note'], undefined, 'new', false],
  [['/spec/template'], undefined, 'new', true],
])("with the fields %j, a ReplicaSet's controller going from %s to %s", async (fields, before, after, allowed) => {
  const controlledBy = (uid) => ({
    ...deployment('web'),
    kind: 'ReplicaSet',
    metadata: { name: 'web', ownerReferences: uid && [{ kind: 'Deployment', uid, controller: true }] },
  });
  const options = { apiResources: ['replicasets.apps'], fields };
  expect(await allowsUpdate(options, controlledBy(before), controlledBy(after))).toBe(allowed);
});
