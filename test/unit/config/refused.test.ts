// Configs that would break every pod, and those that only look like them.
import { parseOtherConfig } from '../../../src/config/other-config.ts';
import { warningsOfConfig } from '../../../src/config/warnings.ts';
import { projects } from '../../support/command.ts';
import { configOf } from '../../support/requests.ts';

const project = projects();
const values = { region: 'eu-1', spaced: 'eu 1', off: false, agent: { enabled: true }, teams: { shop: 'a' }, none: [] };

const problemsOf = (...steps) =>
  configOf(steps, { values }).then(
    () => 'none',
    (error) => error.message,
  );
const label = (source, fields = {}, options = {}) => ({
  mutator: 'labels',
  options: { labels: { a: `\${{ ${source} }}` }, ...options },
  ...fields,
});
const when = (source) => label("'a'", { match: { when: source } });
const requiring = (source, message = 'no') => ({ mutator: 'require', options: { that: `\${{ ${source} }}`, message } });

describe('expressions', () => {
  test.each([
    [label('values.regoin'), /options\.labels\.a: values\.regoin is not set; did you mean "region"\?/],
    [label('values.agent.image.tag'), /values\.agent\.image is not set/],
    [label('values.agent.enabled ? values.regoin : "a"'), /values\.regoin is not set/],
    [label('has(values.agent) ? values.agent.image : "a"'), /values\.agent\.image is not set/],
    [label('object.metadata.labels.team + values.regoin'), /values\.regoin is not set/],
    [label('object.metadata.labels[?"team"].orValue(values.team)'), /values\.team is not set/],
    [label('values.regoin', { match: { namespaces: ['shop'] } }), /is not set/],
    [label('values.regoin', { match: { when: 'has(object.spec.os)' } }), /is not set/],
    [label('values.regoin', { match: { when: 'values.agent.enabled' } }), /is not set/],
    [label('values.regoin', { mode: 'audit', onError: 'skip' }), /is not set/],
    [label('values.regoin', {}, { apiResources: ['widgets.example.com'] }), /is not set/],
    [requiring('object.spec.containers.all(c, c.image.startsWith(values.registry))'), /values\.registry is not set/],
    [when('request.namespace == values.free'), /steps\[0\]\.match\.when: values\.free is not set/],
    [label("'a'", { match: [{ namespaces: ['a'], when: 'false' }, { when: 'values.on' }] }), /match\[1\]\.when: /],
    [when('values.region'), /match\.when: it gives "eu-1", not true or false/],
    [label('values.region + 1'), /no matching overload/],
    [label('values.teams'), /labels\.a: must be a string.*; it comes from \$\{\{ values\.teams \}\}/],
    [{ mutator: 'resources', options: { requests: { cpu: '${{ values.spaced }}' } } }, /"eu 1" is not a quantity/],
    [
      {
        mutator: 'sidecar',
        options: { containers: [{ name: '${{ request.name }}', image: 'a:${{ values.spaced }}' }] },
      },
      /containers\[0\]\.image: "a:eu 1" is not an image reference/,
    ],
    [label('object.metadata.lables.team'), /object\.metadata\.lables is not a field; did you mean "labels"\?/],
    [label('namespaceObject.labels.team'), /namespaceObject\.labels is not a field/],
    [when('object.spec.template.spec.hostNetwork'), /object\.spec\.template is not a field/],
    [label('request.namspace'), /request\.namspace is not a field; did you mean "namespace"\?/],
    [label('request.userinfo.username'), /request\.userinfo is not a field; did you mean "userInfo"\?/],
    [when('request.dryRun && request.userInfo.usrname == "a"'), /usrname is not a field; did you mean "username"\?/],
    [label('request.requestKind.knid'), /request\.requestKind\.knid is not a field/],
    [label('request.object.metadata.lables.team'), /request\.object\.metadata\.lables is not a field/],
    [label('object.spec.containers[0].imge'), /containers\[0\]\.imge is not a field; did you mean "image"\?/],
    [label('object.spec.initContainers[1].ports[0].nmae'), /ports\[0\]\.nmae is not a field/],
    [when('request.dryRun && object.spec.containers[0].imge == "a"'), /imge is not a field/],
    [when('oldObject.spec.hostname == "a"'), /oldObject is null on CREATE/],
  ])('%j is refused', async (step, expected) => expect(await problemsOf(step)).toMatch(expected));

  test.each([
    label('values.?zone.orValue("a")'),
    label('values.?zone'),
    label('has(values.zone) ? values.zone : "a"'),
    label('"team" in values ? values.team : object.metadata.labels.team'),
    label('values.off ? values.zone : "a"'),
    label('request.namespace in values.none ? values.zone : "a"'),
    label('values.teams[request.namespace]'),
    label('[object.metadata.labels].map(values, values.team)[0]'),
    label('values.zone', { match: { when: 'has(values.zone)' } }),
    label('values.zone', { match: { when: 'values.off && request.namespace == "a"' } }),
    label('values.zone', { match: { when: 'false' } }),
    label('values.zone', { except: { when: '!has(values.zone)' } }),
    label("'a'", { except: { when: 'values.paused' } }),
    label('request.namespace == "a" ? "a" : values.zone', { match: { namespaces: ['a'] } }),
    label('object.metadata.labels.team'),
    label('object.spec.nodeSelector.pool'),
    label('object.status.phase'),
    ...['subResource', 'requestSubResource', 'requestKind.kind', 'requestResource.resource', 'options.fieldManager']
      .concat('userInfo.uid', 'userInfo.extra.scopes[0]', 'userInfo.groups[5]', '?newer.orValue("a")')
      .map((field) => label(`request.${field}`)),
    label('object.spec.containers[1].image'),
    label('object.spec.containers[0].resources.limits.cpu'),
    label('object.spec.containers[0].?newer.orValue("a") + object.metadata.labels.team'),
    label('object.spec.containers[0].newer', { match: { when: 'has(object.spec.containers[0].newer)' } }),
    label('object.spec.?newer.orValue("a")'),
    label('object.spec.newer', { match: { when: 'has(object.spec.newer)' } }),
    label('object.spec.type', {}, { apiResources: ['pods', 'services'] }),
    label('object.spec.any', {}, { apiResources: ['widgets.example.com'] }),
    label('object.spec.targetCPUUtilizationPercentage', {}, { apiResources: ['horizontalpodautoscalers.autoscaling'] }),
    label('oldObject.spec.hostname', { match: { when: 'oldObject != null' } }, { operations: ['CREATE', 'UPDATE'] }),
    when('object.metadata.labels.team == "a"'),
    requiring('"team" in object.metadata.labels'),
    requiring('false', 'ask ${{ values.contact }}'),
    { mutator: 'images', options: { allowed: ['registry.example.com'] } },
  ])('%j loads', async (step) => expect(await problemsOf(step)).toBe('none'));

  test('check is silent on a value that the step makes sure of', async () => {
    const config = await configOf([label('values.zone', { match: { when: 'has(values.zone)' } })]);
    expect(warningsOfConfig(config, new Date())).toEqual([]);
  });
});

describe('labels in a patch', () => {
  const patching = (defaults, options = {}) => ({ mutator: 'patch', options: { defaults, ...options } });
  const custom = { apiResources: ['widgets.example.com'] };
  const template = { apiResources: ['deployments.apps'], podTemplate: true };

  test.each([
    [
      patching({ metadata: { labels: { team: 'a b' } } }),
      /defaults\.metadata\.labels\.team: "a b" is not a valid label/,
    ],
    [patching({ metadata: { labels: { 'a b': '${{ request.name }}' } } }), /"a b" is not a valid key/],
    [patching({ metadata: { annotations: { 'a/b/c': 'a' } } }), /"a\/b\/c" is not a valid key/],
    [patching({ spec: { nodeSelector: { pool: 'a,b' } } }), /nodeSelector\.pool: "a,b" is not a valid label value/],
    [patching({ metadata: { labels: { team: 'a b' } } }, custom), /not a valid label value/],
    [patching({ spec: { template: { metadata: { labels: { team: '-' } } } } }, template), /not a valid label value/],
  ])('%j is refused', async (step, expected) => expect(await problemsOf(step)).toMatch(expected));

  test.each([
    patching({ metadata: { labels: { team: '' }, annotations: { 'Example.com/Note': 'a b' } } }),
    patching({ metadata: { labels: { team: '${{ request.userInfo.username }}' } } }),
    patching({ spec: { nodeSelector: '${{ object.metadata.labels }}' } }),
    { mutator: 'patch', options: { overrides: { spec: { nodeSelector: { $patch: 'replace', pool: 'a' } } } } },
    patching({ spec: { nodeSelector: { pool: 'a b' }, metadata: { labels: { team: 'a b' } } } }, custom),
  ])('%j loads', async (step) => expect(await problemsOf(step)).toBe('none'));
});

describe('chains', () => {
  const rewriting = (name, from, to, fields = {}) => ({
    mutator: 'images',
    name,
    options: { rewrite: [{ from, to }] },
    ...fields,
  });
  const settingArgs = (source, fields = {}) => ({
    mutator: 'patch',
    options: { overrides: { spec: { containers: [{ name: '*', args: `\${{ ${source} }}` }] } } },
    ...fields,
  });
  const verbose = (fields) => settingArgs("container.args + ['-v']", fields);
  const mirrors = (first, second) => [
    rewriting('a', '*', 'a.example.com/mirror', first),
    rewriting('b', '*', 'b.example.com/mirror', second),
  ];
  const inNamespaces = (...namespaces) => ({ match: { namespaces } });
  const byLabel = { namespaceSelector: { matchLabels: { region: 'eu' } } };
  const others = Array.from({ length: 100 }, (_, index) => ({ mutator: 'privileged', name: `other-${index}` }));
  const suffixing = label('object.metadata.labels[?"a"].orValue("a") + "-0123456789"', {}, { overwrite: true });

  test.each([
    ['two mirrors for all images', mirrors(), /steps\[1\]: never settles, so pods would be denied: it and a change/],
    ['the same in a chain that is long enough to reach the limit of a name', [...mirrors(), ...others], /never/],
    ['the same in one namespace', mirrors(inNamespaces('a', 'team-*'), inNamespaces('team-b')), /never/],
    ['the same, one of them by a label', mirrors({}, { match: byLabel }), /never/],
    [
      'a cycle of rewrites',
      [rewriting('a', 'quay.io', 'ghcr.io/quay'), rewriting('b', 'ghcr.io', 'quay.io/ghcr')],
      /never settles/,
    ],
    ['an argument that is appended', [verbose()], /steps\[0\]: never settles.*its own result/],
    ['the same if there are none', [settingArgs("container.?args.orValue([]) + ['-v']")], /never/],
    ['the same by an annotation', [verbose({ match: { annotations: { verbose: '*' } } })], /never/],
    ['the same in a canary', [verbose({ mode: 'audit', enforceIn: { namespaces: ['canary'] } })], /never/],
    ['the same after a denial and a failure', [requiring('false'), label('object.spec.os.name'), verbose()], /never/],
    ['a label that grows', [suffixing, ...others], /never/],
    [
      'the same on another kind',
      [{ ...suffixing, options: { ...suffixing.options, apiResources: ['services'] } }],
      /so services/,
    ],
  ])('%s is refused', async (_, steps, expected) => expect(await problemsOf(...steps)).toMatch(expected));

  test.each([
    ['a mirror for each namespace', mirrors(inNamespaces('a'), inNamespaces('b'))],
    ['a mirror with an exception', mirrors({ except: byLabel }, { match: byLabel })],
    ['the same, where names stand for the label', mirrors({ except: byLabel }, inNamespaces('eu-*'))],
    ['a second mirror that is audited', mirrors({}, { mode: 'audit' })],
    [
      'rewrites in a row',
      [rewriting('a', 'b.example.com', 'c.example.com'), rewriting('b', 'quay.io', 'b.example.com')],
    ],
    ['an argument that is appended once', [settingArgs("container.args.filter(a, a != '-v') + ['-v']")]],
    ['the same by its match', [verbose({ match: { when: "!('-v' in object.spec.containers[0].args)" } })]],
    [
      'two steps that set one label',
      [label('object.metadata.name', { name: 'a' }, { overwrite: true }), label('"b"', {}, { overwrite: true })],
    ],
  ])('%s loads', async (_, steps) => expect(await problemsOf(...steps)).toBe('none'));
});

describe('steps that deny what others add', () => {
  const step = (mutator, options, fields = {}) => ({ mutator, options, ...fields });
  const proxy = { name: 'proxy', image: 'quay.io/proxy:1', resources: { limits: { memory: '2Gi' } } };
  const sidecar = (fields, container = {}) => step('sidecar', { containers: [{ ...proxy, ...container }] }, fields);
  const capped = (fields, options = {}) => step('resources', { max: { memory: '1Gi' }, ...options }, fields);
  const allowing = (fields) => step('images', { allowed: ['registry.example.com'] }, fields);
  const mirror = (fields) =>
    step('images', { rewrite: [{ from: 'quay.io', to: 'registry.example.com/quay' }] }, { name: 'mirror', ...fields });
  const pool = (name, options = {}) => step('node-selector', { default: { pool: name }, ...options }, { name });
  const fixed = { namespaceAnnotation: false };
  const inShop = { match: { namespaces: ['shop'] } };
  const byLabel = { namespaceSelector: { matchLabels: { region: 'eu' } } };
  const mounting = (names, fields) => {
    const volumeMounts = names.map((name) => ({ name, mountPath: `/${name}` }));
    const spec = { volumes: [{ name: 'certs', emptyDir: {} }], containers: [{ name: '*', volumeMounts }] };
    return step('patch', { defaults: { spec } }, fields);
  };
  const warningsOf = async (steps, fields) =>
    warningsOfConfig(await configOf(steps, fields), new Date()).map(({ message }) => message);

  test.each([
    ['a limit above the maximum', [sidecar(), capped()], /steps\[0\]: every pod .* by step resources .*"proxy".*2Gi/],
    ['an image that is not allowed', [allowing(), sidecar()], /steps\[1\]: every pod .* by step images .*quay\.io/],
    ['the same under one match', [sidecar(inShop), allowing(inShop)], /every pod/],
    ['the same from values', [sidecar({}, { image: 'quay.io/${{ values.region }}' }), allowing()], /every pod/],
    ['the same twice', [sidecar(), sidecar({ name: 'b' }, { name: 'b' }), allowing()], /every pod/],
    ['two pools', [pool('a', fixed), pool('b', fixed)], /every pod .*pool=a/],
    ['a misspelt volume', [mounting(['cetrs'])], /"cetrs", which no step adds.*did you mean "certs"\?/],
  ])('%s is refused', async (_, steps, expected) => expect(await problemsOf(...steps)).toMatch(expected));

  test.each([
    ["two pools that a namespace's annotation replaces", [pool('a'), pool('b')]],
    ['two pools by namespace', [pool('a', { ...fixed, byNamespace: { shop: 'pool=b' } }), pool('b', fixed)]],
    ['a sidecar in one namespace', [sidecar(inShop), allowing()]],
    ['a restriction in one namespace', [sidecar(), allowing(inShop)]],
    ['a restriction with an exception', [sidecar(), allowing({ except: byLabel })]],
    ['a mirror in some namespaces', [sidecar(), allowing(), mirror({ match: byLabel })]],
    ['an image from the request', [sidecar({}, { image: 'quay.io/${{ request.namespace }}' }), allowing()]],
    [
      'a default that a pod may replace',
      [step('resources', { limits: { memory: '2Gi' } }, { name: 'defaults' }), capped()],
    ],
    ['a volume that chosen pods may have', [mounting(['cetrs'], { match: { annotations: { certs: '*' } } })]],
    ['a volume beside the one that is added', [mounting(['certs', 'certs2'])]],
  ])('check warns of %s', async (_, steps) =>
    expect(await warningsOf(steps)).toContainEqual(expect.stringMatching(/would be (denied|refused)/)),
  );

  test('check warns where a StepException may lift the restriction', async () =>
    expect(await warningsOf([sidecar(), allowing()], { exceptions: { namespace: 'patchbay' } })).toEqual([
      expect.stringMatching(/a plain pod/),
    ]));

  test.each([
    ['an image that a later step rewrites', [sidecar(), allowing(), mirror()]],
    ['an image that another webhook fills in', [sidecar({}, { image: 'auto' }), allowing()]],
    ['a limit that is lowered', [sidecar(), capped({}, { onViolation: 'fix' })]],
    ['a restriction that is audited', [sidecar(), allowing({ mode: 'audit' })]],
    ['a sidecar that is audited', [sidecar({ mode: 'audit' }), allowing()]],
    ['steps for different namespaces', [sidecar(inShop), allowing({ match: { namespaces: ['bank'] } })]],
    ['an exception for the pods with the sidecar', [sidecar({ match: byLabel }), allowing({ except: byLabel })]],
    [
      'denials for what the client sent',
      [sidecar({}, { image: 'registry.example.com/a:1' }), allowing(), requiring('has(object.spec.os)')],
    ],
    ["a pod's own volume", [mounting(['data'])]],
    ["another step's volume", [mounting(['cetrs']), step('sidecar', { volumes: [{ name: 'cetrs', emptyDir: {} }] })]],
  ])('check is silent on %s', async (_, steps) => expect(await warningsOf(steps)).toEqual([]));
});

describe('a misspelt value', () => {
  const text = `apiVersion: patchbay.k8s/v1
kind: Config
values: { region: eu-1 }
steps:
  - mutator: labels
    options:
      labels:
        region: \${{ values.regoin }}
`;

  test.each(['check', 'serve --port 0 --metrics-port 0'])('ends %s, with its line', async (command) => {
    expect(await project([], { 'patchbay.yaml': text }).run(command)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^patchbay\.yaml:8:\d+: steps\[0\]\.options\.labels\.region: values\.regoin/),
    });
  });

  test('loads once --values sets it', async () => {
    const { run } = project([], { 'patchbay.yaml': text, 'more.yaml': { regoin: 'a' } });
    expect(await run('check --values more.yaml')).toMatchObject({ status: 0 });
  });

  test("keeps another ReplicaSet's config from being active", async () => {
    await expect(parseOtherConfig([{ file: 'config', text }], await configOf([]))).rejects.toThrow(/is not set/);
  });
});
