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
