import { isGuaranteed } from '../../../src/kube/pod.ts';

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
