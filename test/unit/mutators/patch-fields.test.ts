// What `patch` holds against the model of Kubernetes.
import { warningsOfConfig } from '../../../src/config/warnings.ts';
import { admit } from '../../../src/engine/admit.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';
import { created, problemsWith } from '../../support/steps.ts';

const inSpec = (spec, ...apiResources) => ({ overrides: { spec }, ...(apiResources[0] && { apiResources }) });
const inContainers = (fields) => inSpec({ containers: [{ name: '*', ...fields }] });

test.each([
  [
    inSpec({ automountServiceAcountToken: false }),
    /AcountToken: unknown key; did you mean "automountServiceAccountToken"/,
  ],
  [inSpec({ hostNetwrk: '${{ request.dryRun }}' }), /hostNetwrk: unknown key/],
  [{ defaults: { metadata: { lables: { a: 'b' } } } }, /defaults\.metadata\.lables: .*"labels"/],
  [inContainers({ securityContext: { runAsNonroot: true } }), /containers\[0\]\.securityContext\.runAsNonroot: /],
  [inContainers({ env: [{ nme: 'A', $patch: 'delete' }] }), /env\[0\]\.nme: /],
  [inSpec({ enableServiceLinks: 'false' }), /enableServiceLinks: must be true or false, not "false"/],
  [
    inSpec({ enableServiceLinks: "${{ request.name + 'a' == 'b' ? 'true' : 'false' }}" }),
    /always gives the type string/,
  ],
  [inSpec({ priority: 1.5 }), /must be a whole number/],
  [inSpec({ hostname: 1 }), /put it in quotes/],
  [inSpec({ tolerations: { key: 'a' } }), /must be a list/],
  [inSpec({ nodeSelector: ['a'] }), /must be a map/],
  [inContainers({ imagePullPolicy: 'always' }), /did you mean "Always"/],
  [inContainers({ resources: { limits: { memory: '1GB' } } }), /"1GB" is not a quantity/],
  [inSpec({ replica: 1 }, 'deployments.apps', 'services'), /did you mean "replicas"/],
  [{ apiResources: ['configmaps'], overrides: { data: { a: 1 } } }, /put it in quotes/],
  [inSpec({ unchecked: { selector: {} } }, 'deployments.apps'), /would change \/spec\/selector/],
  [inContainers({ args: [1] }), /^[^\n]*put it in quotes$/],
])('%j is refused', async (options, expected) => expect(await problemsWith('patch', options)).toMatch(expected));

test.each([
  inSpec({ priorityClassName: { $patch: 'delete' }, nodeSelector: { $patch: 'replace', a: 'b' } }),
  inContainers({ securityContext: { capabilities: { drop: [{ $patch: 'replace' }, 'ALL'] } } }),
  inContainers({ resources: { limits: { cpu: 0.5 } }, livenessProbe: { httpGet: { port: 'http' } } }),
  inSpec({ tolerations: [{ key: 'a', operator: 'Gt', value: '1', effect: '' }] }),
  inSpec({ replicas: 1, type: 'ClusterIP' }, 'deployments.apps', 'services'),
  inSpec({ anything: 1 }, 'pods', 'widgets.example.com'),
  inSpec({ targetCPUUtilizationPercentage: 80 }, 'horizontalpodautoscalers.autoscaling'),
  inSpec({ unchecked: '${{ {"newer": request.name} }}' }),
])('%j loads', async (options) => expect(await problemsWith('patch', options)).toBe('none'));

test('what stands under unchecked is merged in as it is', async () => {
  const containers = [{ name: '*', unchecked: { newer: '${{ container.name }}' } }];
  const options = inSpec({ unchecked: { newer: { a: 1 }, dnsPolicy: 'Newer' }, containers });
  const { object } = await created('patch', options, pod({ initContainers: [{ name: 'init', image: IMAGE }] }));
  expect(object.spec).toEqual({
    newer: { a: 1 },
    dnsPolicy: 'Newer',
    containers: [{ name: 'app', image: IMAGE, newer: 'app' }],
    initContainers: [{ name: 'init', image: IMAGE, newer: 'init' }],
  });
});

test("a custom kind's own field may be called unchecked", async () => {
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } };
  const { object } = await created('patch', inSpec({ unchecked: { a: 1 } }, 'widgets.example.com'), widget);
  expect(object.spec).toEqual({ unchecked: { a: 1 } });
});

test.each([
  inSpec({ enableServiceLinks: '${{ object.metadata.name }}' }),
  inSpec({ securityContext: '${{ {object.metadata.name: true} }}' }),
  inContainers({ resources: { limits: { cpu: '${{ container.name == "app" ? "1" : "much" }}' } } }),
  inContainers({ imagePullPolicy: '${{ container.name == "app" ? "Always" : "always" }}' }),
])('%j fails the step', async (options) => {
  const object = pod({ containers: ['app', 'other'].map((name) => ({ name, image: IMAGE })) });
  const verdict = await admit(await configOf([{ mutator: 'patch', options }]), requestFor(object));
  expect(verdict).toMatchObject({ patch: [], steps: [{ outcome: 'failed' }] });
});

describe('a resizePolicy that restarts the container', () => {
  const [cpu, memory] = [
    { resourceName: 'cpu', restartPolicy: 'NotRequired' },
    { resourceName: 'memory', restartPolicy: 'RestartContainer' },
  ];
  const initContainers = [
    { name: 'migrate', image: IMAGE },
    { name: 'proxy', image: IMAGE, restartPolicy: 'Always' },
  ];
  const policies = ({ object: { spec } }) =>
    [...spec.initContainers, ...spec.containers].map((one) => one.resizePolicy);

  test.each(['defaults', 'overrides'])('in %s, reaches only containers that restart', async (section) => {
    const giving = (...resizePolicy) => ({ [section]: { spec: { containers: [{ name: '*', resizePolicy }] } } });
    const result = async (options, spec = {}) =>
      policies(await created('patch', options, pod({ initContainers, ...spec })));
    expect(await result(giving(memory))).toEqual([undefined, [memory], [memory]]);
    expect(await result(giving(cpu, memory), { restartPolicy: 'Never' })).toEqual([[cpu], [cpu], [cpu]]);
  });

  test('gives way when the step sets restartPolicy: Never', async () => {
    const object = pod({ initContainers, containers: [{ name: 'app', image: IMAGE, resizePolicy: [cpu, memory] }] });
    const verdict = await created('patch', inSpec({ restartPolicy: 'Never' }), object);
    expect(policies(verdict)).toEqual([undefined, undefined, [cpu]]);
  });
});

describe('listKeys', () => {
  const apiResources = ['releases.example.com'];
  const [configMap, secret] = ['ConfigMap', 'Secret'].map((kind) => ({ kind, name: 'common' }));
  const optional = { ...secret, optional: true };
  const inRule = (refs) => ({ rules: [{ name: 'a', refs }] });

  test.each([
    ['overrides', ['kind', 'name'], [configMap], [configMap, optional]],
    ['defaults', ['kind', 'name'], [configMap], [configMap, optional]],
    ['defaults', ['kind', 'name'], [secret, configMap], [optional, configMap]],
    ['overrides', [], [secret], [secret, optional]],
    ['overrides', [], [optional], [optional]],
  ])('%s by %j into %j', async (section, keys, present, expected) => {
    const object = { apiVersion: 'example.com/v1', kind: 'Release', metadata: { name: 'r' }, spec: inRule(present) };
    const options = { apiResources, listKeys: { '/spec/rules/*/refs': keys }, [section]: { spec: inRule([optional]) } };
    expect((await created('patch', options, object)).object.spec).toEqual(inRule(expected));
  });

  test.each([
    ['/spec/rules/*/refs', 0],
    ['/spec/rules/refs', 1],
  ])('for %s, check has %d warnings', async (pointer, count) => {
    const options = { apiResources, listKeys: { [pointer]: [] }, defaults: { spec: inRule([secret]) } };
    expect(warningsOfConfig(await configOf([{ mutator: 'patch', options }]), new Date())).toHaveLength(count);
  });

  test('is not for containers', async () => {
    expect(await problemsWith('patch', { listKeys: { '/spec/containers': [] } })).toMatch(/always go by name/);
  });
});
