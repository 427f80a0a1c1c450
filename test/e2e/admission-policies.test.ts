// Imported MutatingAdmissionPolicies against the API server's own. Each pod is sent twice: while the API server runs the
// policies, and while the webhook runs their steps.
import jsonPatch from 'fast-json-patch';
import {
  admissionPolicy,
  applying,
  binding,
  bound,
  describeWithPolicies,
  labelling,
  patching,
  rule,
  setPolicies,
  startWithPolicies,
} from '../support/admission-policies.ts';
import { ENFORCE } from '../support/control-plane.ts';
import { CASES, CORPUS, podsAndClaims } from '../support/corpus.ts';
import { generatedPolicySpec } from '../support/generated-policies.ts';
import { imported } from '../support/imports.ts';
import { eventually } from '../support/processes.ts';
import { factor, samples } from '../support/property.ts';
import { withWebhook } from '../support/webhook.ts';

const PODS_PER_POLICY = 12;
const POLICIES_AT_ONCE = 50;

const spec = (fields) => applying(`Object{spec: Object.spec{${fields}}}`);
const eachContainer = (fields) =>
  spec(`containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, ${fields}})`);
const when = (expression) => ({ matchConditions: [{ name: 'when', expression }] });
const configMap = (name, labels, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels }, data });

/** Each case's namespace has these. */
const PARAMETERS = [
  configMap('small', { set: 'sizes' }, { key: 's', cpu: '10m' }),
  configMap('large', { set: 'sizes' }, { key: 'l' }),
];

const withParams = (mutations, paramRef, fields) => [
  admissionPolicy('p', mutations, { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' }, ...fields }),
  binding('p', { paramRef: paramRef && { parameterNotFoundAction: 'Deny', ...paramRef } }),
];
const byParam = (key) => applying(`Object{metadata: Object.metadata{labels: {params.data.key: params.${key}}}}`);
const BY_NAME = [byParam('metadata.name')];
const matching = (matchConstraints, matchResources) => [
  admissionPolicy('p', [labelling('matched', "'yes'")], {
    matchConstraints: { resourceRules: [rule('pods')], ...matchConstraints },
  }),
  binding('p', { matchResources }),
];
const HAS_APP = { matchExpressions: [{ key: 'app', operator: 'Exists' }] };

const WRITTEN = {
  'a sidecar in front': bound(
    'p',
    [
      spec(
        `initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh', restartPolicy: 'Always'}] + object.spec.?initContainers.orValue([]).map(c, Object.spec.initContainers{name: c.name})`,
      ),
    ],
    { reinvocationPolicy: 'IfNeeded', ...when("!object.spec.?initContainers.orValue([]).exists(c, c.name == 'mesh')") },
  ),
  'a variable in each container': bound('p', [
    eachContainer("env: [Object.spec.containers.env{name: 'PORT', value: c.name}]"),
  ]),
  'a token that is turned off too late': bound('p', [spec('automountServiceAccountToken: false')]),
  'a blind append': bound('p', [
    patching("[JSONPatch{op: 'add', path: '/spec/tolerations/-', value: {'key': 'spot', 'operator': 'Exists'}}]"),
  ]),
  'a guarded mirror': bound('p', [
    eachContainer("image: c.image.startsWith('mirror/') ? c.image : 'mirror/' + c.image"),
  ]),
  'a limit, and then the request that it defaults': bound('p', [
    eachContainer("resources: Object.spec.containers.resources{limits: {'ephemeral-storage': '1024Gi'}}"),
    labelling('request', "object.spec.containers[0].resources.requests['ephemeral-storage']"),
  ]),
  'a container, and then its defaults': bound('p', [
    spec("containers: [Object.spec.containers{name: 'z', image: 'z'}]"),
    labelling('pull', "object.spec.containers.filter(c, c.name == 'z')[0].imagePullPolicy"),
  ]),
  'tolerations that are removed, and that admission then adds again': bound('p', [
    patching("[JSONPatch{op: 'remove', path: '/spec/tolerations'}]"),
  ]),
  'a container, and an annotation for which there may be no map': bound(
    'p',
    [
      spec("containers: [Object.spec.containers{name: 'z', image: 'z'}]"),
      patching("[JSONPatch{op: 'add', path: '/metadata/annotations/a', value: 'b'}]"),
    ],
    { failurePolicy: 'Ignore', reinvocationPolicy: 'IfNeeded' },
  ),
  'a removed default': bound('p', [
    patching("[JSONPatch{op: 'remove', path: '/spec/dnsPolicy'}]"),
    labelling('dns', 'object.spec.dnsPolicy'),
  ]),
  'variables, afresh for each mutation': bound(
    'p',
    [labelling('first', "'x'"), labelling('second', 'variables.first')],
    {
      variables: [{ name: 'first', expression: "object.metadata.?labels.first.orValue('none')" }],
    },
  ),
  'a failed test': bound('p', [
    patching(
      "[JSONPatch{op: 'test', path: '/spec/restartPolicy', value: 'Never'}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'once'}]",
    ),
    labelling('after', "'yes'"),
  ]),
  'a test for null': bound('p', [
    patching(
      "[JSONPatch{op: 'test', path: '/spec/hostname', value: null}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}]",
    ),
  ]),
  'an atomic field': bound('p', [spec("nodeSelector: {'a': 'b'}")], when('has(object.metadata.labels)')),
  'an error under Fail': bound('p', [labelling('copy', 'object.metadata.labels.app')]),
  'an error under Ignore': bound(
    'p',
    [labelling('before', "'a'"), labelling('copy', 'object.metadata.labels.app'), labelling('after', "'a'")],
    { failurePolicy: 'Ignore' },
  ),
  "a condition's error under Ignore": bound('p', [labelling('a', "'a'"), labelling('b', "'b'")], {
    failurePolicy: 'Ignore',
    ...when("object.metadata.labels.app != ''"),
  }),
  'a parameter by name': withParams(BY_NAME, { name: 'small' }, when("params.data.key == 's'")),
  'a parameter in another namespace': withParams(BY_NAME, { name: 'shared', namespace: 'default' }),
  'parameters by selector': withParams(BY_NAME, { selector: { matchLabels: { set: 'sizes' } } }),
  'a condition for each parameter': withParams(
    BY_NAME,
    { selector: { matchLabels: { set: 'sizes' } } },
    when('has(params.data.cpu)'),
  ),
  'one parameter that fails under Ignore': withParams(
    [byParam('data.cpu')],
    { selector: {} },
    { failurePolicy: 'Ignore' },
  ),
  'a missing parameter, allowed': withParams(BY_NAME, { name: 'absent', parameterNotFoundAction: 'Allow' }),
  'a missing parameter, denied before the conditions': withParams(
    BY_NAME,
    { name: 'absent' },
    when('has(object.spec.hostname)'),
  ),
  'a missing parameter, denied under Ignore': withParams(BY_NAME, { name: 'absent' }, { failurePolicy: 'Ignore' }),
  'no parameter selected': withParams(BY_NAME, { selector: { matchLabels: { set: 'absent' } } }),
  'no paramRef': withParams([labelling('params', 'string(params == null)')]),
  'a cluster-scoped parameter': withParams(
    [labelling('value', 'string(params.value)')],
    { name: 'system-node-critical' },
    { paramKind: { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass' } },
  ),
  'two bindings': [
    ...withParams(BY_NAME, { name: 'small' }),
    binding('p', { paramRef: { name: 'large', parameterNotFoundAction: 'Deny' } }, 'q'),
  ],
  'selectors in both': matching(
    { objectSelector: HAS_APP },
    { objectSelector: { matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] } },
  ),
  'a binding that names the resources': matching(
    { resourceRules: [rule('*', ['*'])] },
    { resourceRules: [rule('pods')] },
  ),
  'a name': matching({ resourceRules: [{ ...rule('pods'), resourceNames: ['sample-1'] }] }),
  'an excluded name': matching({}, { excludeResourceRules: [{ ...rule('pods'), resourceNames: ['sample-1'] }] }),
  'two policies': [
    ...bound('p', [labelling('a', "'a'")]),
    ...bound('q', [spec('enableServiceLinks: false')], {
      matchConstraints: { resourceRules: [rule('pods')], objectSelector: HAS_APP },
    }),
  ],
};

describeWithPolicies("the API server's MutatingAdmissionPolicy", () => {
  const tally = { policies: 0, refused: 0, pods: 0, changed: 0, denied: 0 };
  let cluster, pods;
  let turn = 0;

  /** Without what is random. */
  async function stored(pod, namespace) {
    const { status, body } = await cluster.dryRun(pod, namespace);
    if (status >= 300) return { refusal: body.message };
    const { name, labels, annotations = {} } = body.metadata;
    const own = Object.entries(annotations).filter(([key]) => !key.startsWith('patchbay.k8s/'));
    const text = JSON.stringify({ name, labels, annotations: Object.fromEntries(own), spec: body.spec });
    return JSON.parse(text.replace(/kube-api-access-\w{5}/g, 'token'));
  }

  beforeAll(async () => {
    cluster = await startWithPolicies();
    const namespace = await cluster.namespace();
    await cluster.create(configMap('shared', {}, { key: 'x' }), 'default');
    const all = [CASES, CORPUS]
      .flatMap((folder) => (folder ? podsAndClaims(folder) : []))
      .filter(({ object }) => object.kind === 'Pod');
    pods = [];
    for (const { source, object } of new Map(all.map((one) => [JSON.stringify(one.object), one])).values()) {
      const metadata = { ...object.metadata, name: `sample-${pods.length % 3}` };
      const pod = {
        ...object,
        metadata,
        spec: { ...object.spec, serviceAccountName: undefined, serviceAccount: undefined },
      };
      const plain = await stored(pod, namespace);
      if (!plain.refusal) pods.push({ source, pod, plain });
    }
  });
  afterAll(() => {
    process.stderr.write(`policies against the API server, on ${pods?.length} pods: ${JSON.stringify(tally)}\n`);
    return cluster?.stop();
  });

  /** Each case gets a namespace, to which its bindings are confined, and the next few pods. */
  async function prepared([title, objects]) {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    for (const one of objects[0].spec.paramKind ? PARAMETERS : []) await cluster.create(one, namespace);
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': namespace } };
    const own = objects.map(({ metadata, spec, ...type }) => ({
      ...type,
      metadata: { name: `${namespace}-${metadata.name}` },
      spec: spec.policyName
        ? {
            ...spec,
            policyName: `${namespace}-${spec.policyName}`,
            matchResources: { ...spec.matchResources, namespaceSelector },
          }
        : spec,
    }));
    const chosen = Array.from(
      { length: PODS_PER_POLICY },
      () => pods[(turn++ * 7) % (pods.length - Number(pods.length % 7 === 0))],
    );
    return { title, namespace, objects: own, chosen };
  }

  async function resultsOf(cases) {
    const results = [];
    for (const { namespace, chosen } of cases)
      results.push(await Promise.all(chosen.map(({ pod }) => stored(pod, namespace))));
    return results;
  }

  /** The cases that `import` leaves out, and a line for each other one that stores another pod. */
  async function compare(entries) {
    const all = [];
    for (const entry of entries) all.push(await prepared(entry));
    const { text, failures } = await imported(...all.flatMap((one) => one.objects));
    const cases = all.filter(({ namespace }) => !failures.some((line) => line.includes(`Policy ${namespace}-`)));
    const objects = cases.flatMap((one) => one.objects);
    await setPolicies(cluster, objects);
    // The API server starts to watch a kind of parameter only once a policy names it.
    const expected = await eventually('the parameters', async () => {
      const results = await resultsOf(cases);
      return !/not yet synced|not yet ready/.test(JSON.stringify(results)) && results;
    });
    await setPolicies(cluster, []);
    const actual = await withWebhook(cluster, cluster.folder.write('imported.yaml', text), () => resultsOf(cases));

    tally.policies += all.length;
    tally.refused += all.length - cases.length;
    const differences = cases.flatMap(({ title, chosen }, index) =>
      chosen
        .flatMap(({ source, plain }, at) => {
          const [theirs, ours] = [expected[index][at], actual[index][at]];
          // A bug of this version, which later ones have fixed: it cannot merge into a pod that repeats a port or a variable.
          if (/original object.*duplicate entries/s.test(theirs.refusal) || hasRepeats(plain)) return [];
          tally.pods++;
          if (theirs.refusal) tally.denied++;
          else if (jsonPatch.compare(plain, theirs).length > 0) tally.changed++;
          const difference =
            theirs.refusal || ours.refusal ? [theirs.refusal, ours.refusal] : jsonPatch.compare(theirs, ours);
          return difference.length === 0 || (theirs.refusal && ours.refusal)
            ? []
            : `${title}\n${source}: ${JSON.stringify(difference)}`;
        })
        .slice(0, 1),
    );
    return { differences, leftOut: failures };
  }

  function hasRepeats({ spec: { containers, initContainers = [] } }) {
    const repeats = (keys = []) => new Set(keys).size < keys.length;
    return [...containers, ...initContainers].some(
      ({ env, ports }) =>
        repeats(env?.map(({ name }) => name)) || repeats(ports?.map((one) => one.containerPort + one.protocol)),
    );
  }

  test('written policies all import, and store the same pods', async () => {
    expect(await compare(Object.entries(WRITTEN))).toEqual({ differences: [], leftOut: [] });
  });

  const generated = samples(generatedPolicySpec, POLICIES_AT_ONCE).map(({ mutations, ...fields }) => [
    JSON.stringify({ mutations, ...fields }),
    bound('p', mutations, fields),
  ]);

  test.each(Array.from({ length: factor }, (_, round) => round))(
    'generated ones store the same pods, or are left out by name (%i)',
    async (round) => {
      const { differences, leftOut } = await compare(
        generated.slice(round * POLICIES_AT_ONCE, (round + 1) * POLICIES_AT_ONCE),
      );
      expect(differences).toEqual([]);
      for (const line of leftOut) expect(line).toMatch(/^Left out: MutatingAdmissionPolicy ns-\d+-p /);
      expect(leftOut.length).toBeLessThan(POLICIES_AT_ONCE / 2);
    },
  );
});
