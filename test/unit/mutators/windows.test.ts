// The mutators that treat a Windows pod differently agree on which pods those are.
import { nodeAffinity, pod } from '../../support/requests.ts';
import { created } from '../../support/steps.ts';

const [OS, BUILD] = ['kubernetes.io/os', 'node.kubernetes.io/windows-build'];
const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  [true, { nodeSelector: { [BUILD]: '10.0.20348' } }],
  [true, nodeAffinity(term(BUILD, 'In', '10.0.17763', '10.0.20348'))],
  [true, nodeAffinity(term(BUILD, 'Exists'), term(OS, 'In', 'windows'))],
  [true, nodeAffinity(term(OS, 'NotIn', 'linux'))],
  [false, nodeAffinity(term(BUILD, 'NotIn', '10.0.17763'))],
  [false, nodeAffinity(term(BUILD, 'DoesNotExist'))],
  [false, nodeAffinity(term(BUILD, 'Exists'), term(OS, 'In', 'linux'))],
  [false, nodeAffinity(term(OS, 'NotIn', 'windows'))],
])('for Windows: %s, with %j', async (isWindows, spec) => {
  const injected = await created('sidecar', { containers: [{ name: 'agent', image: 'agent' }] }, pod(spec));
  expect(injected.steps[0].outcome).toBe(isWindows ? 'skipped' : 'changed');
  const { object } = await created('pod-security', { fsGroup: 1000 }, pod(spec));
  expect(object.spec.securityContext?.fsGroup).toBe(isWindows ? undefined : 1000);
  expect('seccompProfile' in object.spec.containers[0].securityContext).toBe(!isWindows);
});
