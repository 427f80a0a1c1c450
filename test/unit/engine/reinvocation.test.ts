import { admit } from '../../../src/engine/admit.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

test.each([
  ['1.36', { limits: { cpu: '2' }, requests: { cpu: '2' } }],
  ['1.37', { limits: { cpu: '2' } }],
])('on %s, pod-level resources that a later webhook dropped come back as %j', async (kubeVersion, expected) => {
  const defaults = { spec: { resources: { limits: { cpu: '2' } } } };
  const config = await configOf([{ mutator: 'patch', options: { defaults } }]);
  const container = { '.': {}, 'f:name': {}, 'f:image': {} };
  const fieldsV1 = { 'f:spec': { 'f:containers': { 'k:{"name":"app"}': container } } };
  const managedFields = [{ manager: 'kubectl', operation: 'Update', fieldsType: 'FieldsV1', fieldsV1 }];
  const resent = pod({}, { annotations: { 'patchbay.k8s/applied': 'patch' }, managedFields });
  const { object } = await admit(config, requestFor(resent), { phase: 'mutate', kubeVersion });
  expect(object.spec.resources).toEqual(expected);
});
