// resources, node-selector and tolerations: what a golden case cannot show.
import { admit } from '../../../src/engine/admit.ts';
import { targetKey } from '../../../src/engine/handles.ts';
import { isGuaranteed, runningContainers } from '../../../src/kube/pod.ts';
import { deployment } from '../../support/objects.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';

const DAEMON_SETS = ['CREATE daemonsets.apps', 'UPDATE daemonsets.apps'];

test.each([
  ['resources', { requests: { cpu: 2 }, limits: { cpu: '500m' } }, 'requests.cpu: 2 is above limits.cpu'],
  ['resources', { limits: { cpu: 0 }, max: { cpu: 1 } }, 'limits.cpu: 0 means no limit'],
  ['resources', { min: { cpu: 2 }, max: { cpu: 1 } }, 'min.cpu: 2 is above max.cpu'],
  ['resources', { min: { cpu: 2 }, requests: { cpu: 1 } }, 'min.cpu: 2 is above requests.cpu'],
  ['resources', { limits: { memory: '1Gi' }, max: { memory: '1G' } }, 'limits.memory: 1Gi is above max.memory'],
  ['resources', { requests: { cpu: 1 }, max: { cpu: 3 }, maxLimitRequestRatio: { cpu: 2 } }, 'more than 2 times'],
  ['resources', { maxLimitRequestRatio: { cpu: 0.5 } }, 'must be at least 1'],
  ['resources', { maxLimitRequestRatio: { cpu: 2 }, onViolation: 'fix' }, 'needs a default'],
  ['resources', { maxLimitRequestRatio: { 'nvidia.com/gpu': 2 } }, 'has no effect'],
  ['resources', { requests: { 'nvidia.com/gpu': 1 }, limits: { 'nvidia.com/gpu': 2 } }, 'must equal'],
  ['resources', { limits: { 'nvidia.com/gpu': 0.5 } }, 'must be a whole number'],
  ['resources', { limits: { cpu: 1, 'hugepages-2Mi': '3Mi' } }, 'whole number of 2Mi pages'],
  ['resources', { limits: { 'hugepages-2Mi': '2Mi' } }, 'needs a default for cpu or memory'],
  ['resources', { limits: { memory: '128m' } }, 'did you mean "128Mi"?'],
  ['resources', { limits: { memory: '1GB' } }, 'is not a quantity'],
  ['resources', { limits: { cpu: '-1' } }, 'is not a quantity'],
  ['resources', { limits: { cpu: '1e999999999' } }, 'more than Kubernetes can count'],
  ['resources', { limits: { mem: '1Gi' } }, '"mem" is not a container\'s resource'],
  ['node-selector', { default: 'pool!=gpu' }, 'entry 1 has a key that is not'],
  ['node-selector', { default: { spot: true } }, 'put it in quotes'],
  ['node-selector', { byNamespace: { Shop: 'a=b' } }, 'is not a namespace name or glob'],
  ['node-selector', { affinity: [{ key: 'a', operator: 'In' }] }, 'the other operators need some'],
  ['node-selector', { affinity: [{ key: '${{ "a" }}', operator: 'Exists', values: ['b'] }] }, 'take no values'],
  ['node-selector', { affinity: [{ key: 'a', operator: 'Gt', values: ['1', '2'] }] }, 'must be one whole number'],
  ['node-selector', { affinity: [{ key: 'a', operator: 'Lt', values: ['1Gi'] }] }, 'must be one whole number'],
  ['node-selector', { affinity: [{ key: 'a', operator: 'In', values: ['a b'] }] }, 'not a valid label value'],
  ['pod-security', { runAsUser: '${{ 1 }}', fsGroupChangePolicy: 'Always' }, 'only along with fsGroup'],
  ['tolerations', { add: [{ effect: 'NoSchedule' }] }, 'operator: must be Exists'],
  ['tolerations', { add: [{ key: 'a', operator: 'Exists', value: 'b' }] }, 'value: must be left out'],
  ['tolerations', { add: [{ key: 'a', tolerationSeconds: 5 }] }, 'needs effect: NoExecute'],
  ['tolerations', { add: [{ key: 'a', effect: 'NoExecute', tolerationSeconds: 2 ** 63 }] }, 'tolerationSeconds'],
  ['tolerations', { allowed: [] }, 'is ambiguous when empty'],
])('%s refuses %j at load', async (mutator, options, message) => {
  await expect(configOf([{ mutator, options }])).rejects.toThrow(message);
});

test.each([
  ['resources', { limits: { cpu: 1 } }, []],
  ['resources', { max: { cpu: 1 } }, ['CREATE pods', 'UPDATE pods/resize']],
  ['node-selector', { namespaceAnnotation: false }, []],
  ['node-selector', { namespaceAnnotation: false, default: 'a=b', daemonSets: false }, ['CREATE pods', 'UPDATE pods']],
  [
    'node-selector',
    { namespaceAnnotation: false, affinity: [{ key: 'a', operator: 'Exists' }] },
    ['CREATE pods', 'UPDATE pods', ...DAEMON_SETS],
  ],
  ['node-selector', {}, ['CREATE pods', 'UPDATE pods', ...DAEMON_SETS]],
  ['tolerations', { namespaceAnnotation: false, add: [{ key: 'a' }], notReadySeconds: 5 }, []],
  ['tolerations', { namespaceAnnotation: false, allowed: [{ key: 'a' }] }, ['CREATE pods', 'UPDATE pods']],
  ['tolerations', {}, ['CREATE pods', 'UPDATE pods']],
])('%s with %j asks to validate %j', async (mutator, options, expected) => {
  const [{ targets }] = (await configOf([{ mutator, options }])).steps;
  expect([...new Set(targets.filter(({ phase }) => phase === 'validate').map(targetKey))]).toEqual(expected);
});

test('computed options are judged like literal ones', async () => {
  const computed = (name) => `\${{ object.metadata.annotations.${name} }}`;
  const config = await configOf([
    {
      mutator: 'resources',
      options: { requests: { cpu: computed('cpu') }, maxLimitRequestRatio: { cpu: 2 }, onViolation: 'fix' },
    },
    { mutator: 'node-selector', options: { default: `pool=${computed('pool')}` } },
    { mutator: 'tolerations', options: { add: [{ key: 'pool', value: computed('pool') }] } },
  ]);
  const verdictFor = (annotations) => admitKeepingPromises(config, requestFor(pod({}, { annotations })));
  expect((await verdictFor({ cpu: '2', pool: 'a' })).object.spec).toMatchObject({
    containers: [{ resources: { requests: { cpu: '2' }, limits: { cpu: '4' } } }],
    nodeSelector: { pool: 'a' },
    tolerations: [{ key: 'pool', value: 'a' }],
  });
  expect((await verdictFor({ cpu: 'lots', pool: 'a' })).message).toContain('is not a quantity');
});

describe('a sidecar without resources in a Guaranteed pod', () => {
  const sidecar = { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: IMAGE }] } };
  const guaranteed = pod({
    containers: [{ name: 'app', image: IMAGE, resources: { limits: { cpu: 1, memory: '1Gi' } } }],
  });
  const resourcesAfter = async (steps) =>
    (await admitKeepingPromises(await configOf(steps), requestFor(guaranteed))).object;

  test.each([
    { requests: { cpu: '10m', memory: '1Mi' }, limits: { cpu: '50m', memory: '64Mi' } },
    { requests: { cpu: '50m', memory: '64Mi' } },
  ])('keeps it Guaranteed in either order, with %j', async (options) => {
    const resources = { mutator: 'resources', options };
    for (const result of [await resourcesAfter([sidecar, resources]), await resourcesAfter([resources, sidecar])]) {
      expect(runningContainers(result).filter((container) => !isGuaranteed(container))).toEqual([]);
      expect(result.spec.initContainers[0].resources.limits).toEqual({ cpu: '50m', memory: '64Mi' });
    }
  });
});

test('a selector that was removed after the mutating call is caught', async () => {
  const config = await configOf([{ mutator: 'node-selector', options: { default: 'pool=general' } }]);
  const { message } = await admit(config, requestFor(pod()), { phase: 'validate' });
  expect(message).toContain('spec.nodeSelector lacks "pool=general"');
});

test.each([
  [{ except: { objectSelector: { matchLabels: { app: 'agent' } } } }, undefined],
  [{ except: { when: "object.metadata.ownerReferences.exists(owner, owner.kind == 'DaemonSet')" } }, undefined],
  [{ except: { users: ['*:daemon-set-controller'] } }, undefined],
  [{ except: { users: ['dev'] } }, 'a'],
  [{ match: { when: "object.spec.containers[0].name == 'app'" } }, 'a'],
  [{ options: { default: { pool: '${{ object.metadata.labels.app }}' } } }, 'agent'],
  [{ options: { default: { pool: "${{ object.metadata.labels['controller-revision-hash'] }}" } } }, undefined],
])('under %j, a DaemonSet is admitted with the pool of its pods, %s', async (step, pool) => {
  const config = await configOf([{ mutator: 'node-selector', options: { default: 'pool=a' }, ...step }]);
  const daemonSet = { ...deployment('agent'), kind: 'DaemonSet', metadata: { name: 'agent' } };
  const { allowed, object } = await admitKeepingPromises(config, requestFor(daemonSet));
  expect([allowed, object.spec.template.spec.nodeSelector?.pool]).toEqual([true, pool]);
});

test.each([
  ['example.com/gpu', 1, 'NoSchedule', true],
  ['example.com/gpu', 0, 'NoSchedule', false],
  ['example.com/gpu', 1, 'NoExecute', false],
  ['example.com/gpu', 1, undefined, false],
  ['node.kubernetes.io/unschedulable', 1, 'NoSchedule', false],
  ['cpu', 1, 'NoSchedule', false],
])('with a limit for %s of %d, its own toleration of %s passes: %s', async (key, amount, effect, allowed) => {
  const config = await configOf([{ mutator: 'tolerations', options: { allowed: [{ key: 'spot' }] } }]);
  const initContainers = [{ name: 'setup', image: IMAGE, resources: { limits: { [key]: amount } } }];
  const object = pod({ initContainers, tolerations: [{ key, operator: 'Exists', effect }] });
  expect((await admit(config, requestFor(object))).allowed).toBe(allowed);
});
