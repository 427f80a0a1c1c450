import { jest } from '@jest/globals';
import { admit } from '../../../src/engine/admit.ts';
import { managedFieldsFor } from '../../../src/kube/managed-fields.ts';
import { isGuaranteed } from '../../../src/kube/pod.ts';
import { ObjectReader } from '../../../src/simulate/object-reader.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';
import { created } from '../../support/steps.ts';
import { namespaceConfig } from '../../support/tenancy.ts';

const both = { cpu: '1', memory: '1Gi' };

test.each([
  [true, { limits: both }],
  [true, { requests: { cpu: '1000m', memory: '1024Mi' }, limits: both }],
  [false, undefined],
  [false, { requests: both }],
  [false, { limits: { cpu: '1' } }],
  [false, { limits: { ...both, cpu: '0' } }],
  [false, { requests: { cpu: '0' }, limits: both }],
])('Guaranteed is %s for %j', (expected, resources) => {
  expect(isGuaranteed({ resources })).toBe(expected);
});

describe('a Guaranteed pod that gets a container without limits', () => {
  const guaranteed = pod({ containers: [{ name: 'app', image: IMAGE, resources: { limits: both } }] });
  const step = { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: IMAGE }] } };
  const WARNED = [expect.stringContaining('loses its Guaranteed QoS class')];
  const limitRange = (entry) => ({
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'defaults' },
    spec: { limits: [{ type: 'Container', ...entry }] },
  });

  test.each([
    [{ default: both }, []],
    [{ max: both }, []],
    [{ default: { cpu: '1' } }, WARNED],
    [{ defaultRequest: both }, WARNED],
  ])('is warned only if the LimitRange leaves a limit unset: %j', async (entry, expected) => {
    const reader = new ObjectReader([limitRange(entry)], 'shop');
    expect((await admit(await configOf([step]), requestFor(guaranteed), { reader })).warnings).toEqual(expected);
  });

  test("causes no read of LimitRanges for a tenant's step, which brings no right to them", async () => {
    const reader = new ObjectReader([namespaceConfig('own', [step])], 'shop');
    const list = jest.spyOn(reader, 'list');
    const config = await configOf([], { tenants: { mutators: ['sidecar'] } });
    const sent = pod(guaranteed.spec, { managedFields: managedFieldsFor(guaranteed, 'client') });
    const request = requestFor(sent, { userInfo: { username: 'system:serviceaccount:shop:ci' } });
    expect((await admit(config, request, { reader })).warnings).toEqual(WARNED);
    expect(list.mock.calls.map(([read]) => read.apiResource)).not.toContain('limitranges');
  });
});

test.each([1, 0, '1'])('a request of %j gives way to pod-level resources only if it exceeds them', async (cpu) => {
  const sent = pod({ resources: { limits: { cpu: '500m' } } });
  const defaults = { spec: { containers: [{ name: '*', resources: { requests: { cpu } } }] } };
  const { allowed, object } = await created('patch', { defaults }, sent);
  expect([allowed, object.spec.containers[0].resources?.requests?.cpu === undefined]).toEqual([true, cpu !== 0]);
});
