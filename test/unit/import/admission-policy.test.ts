// What `import` writes for a MutatingAdmissionPolicy. test/e2e/admission-policies.test.ts has the API server judge the steps.
import {
  admissionPolicy,
  applying,
  binding,
  bound,
  labelling,
  patching,
  rule,
} from '../../support/admission-policies.ts';
import { imported, previewed } from '../../support/imports.ts';
import { pod } from '../../support/requests.ts';

const ZONE = [labelling('zone', "'a'")];
const matching = (resourceRules, fields) => ({ matchConstraints: { resourceRules, ...fields } });
const withParams = (paramKind, paramRef) => [
  admissionPolicy('p', [labelling('zone', 'params.data.zone')], { paramKind }),
  binding('p', { paramRef: { parameterNotFoundAction: 'Deny', ...paramRef } }),
];
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const ZONE_KIND = { apiVersion: 'example.com/v1', kind: 'Zone' };

test.each(['v1alpha1', 'v1beta1', 'v1'])('%s imports, with its expressions as they were written', async (version) => {
  const objects = bound('add-zone', ZONE).map((one) => ({
    ...one,
    apiVersion: `admissionregistration.k8s.io/${version}`,
  }));
  const { failures, leftOut, steps, config } = await imported(...objects);
  expect([failures, leftOut]).toEqual([[], []]);
  expect(steps).toMatchObject([{ mutator: 'policy', name: 'add-zone', options: { mutations: ZONE } }]);
  expect((await previewed(config, [pod()]))[0].metadata.labels).toEqual({ zone: 'a' });
});

test('a parameter is a read, and so follows its object', async () => {
  const { reads, config } = await imported(...withParams(CONFIG_MAP, { name: 'zone-settings' }));
  expect(reads).toEqual({ zoneSettings: { apiResource: 'configmaps', name: 'zone-settings' } });
  const settings = { ...CONFIG_MAP, metadata: { name: 'zone-settings' }, data: { zone: 'b' } };
  expect((await previewed(config, [pod(), settings]))[0].metadata.labels).toEqual({ zone: 'b' });
  expect(await previewed(config, [pod()])).toEqual([expect.stringMatching(/parameter.*reads\.\?zoneSettings/)]);
});

test("a custom parameter's plural and scope come from its CRD", async () => {
  const spec = {
    group: 'example.com',
    scope: 'Cluster',
    names: { kind: 'Zone', plural: 'zonen' },
    versions: [{ name: 'v1', served: true }],
  };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'zonen.example.com' },
    spec,
  };
  const selector = { matchLabels: { a: 'b' } };
  expect((await imported(crd, ...withParams(ZONE_KIND, { selector }))).reads).toEqual({
    zonen: { apiResource: 'zonen.example.com', version: 'v1', clusterScoped: true, selector },
  });
});

const selecting = bound(
  'p',
  [applying('Object{spec: Object.spec{hostname: "h"}}')],
  matching([rule('pods')], { objectSelector: { matchLabels: { 'a.io/zone': 'a' } } }),
);
const adding = (path, value = "'a'") => patching(`[JSONPatch{op: 'add', path: ${path}, value: ${value}}]`);

test.each([
  [/no binding/, [admissionPolicy('p', ZONE)]],
  [/policy is not here/, [binding('p')]],
  [
    /authorizer/,
    bound('p', ZONE, { variables: [{ name: 'may', expression: "authorizer.path('/').check('get').allowed()" }] }),
  ],
  [
    /null there/,
    bound('p', ZONE, { matchConditions: [{ name: 'n', expression: "namespaceObject.metadata.name == 'a'" }] }),
  ],
  [
    /null for a Namespace/,
    bound('p', [labelling('a', 'namespaceObject.metadata.name')], matching([rule('namespaces')])),
  ],
  [/cluster-scoped/, bound('p', ZONE, matching([rule('nodes')]))],
  [/Secrets cannot be read/, withParams({ apiVersion: 'v1', kind: 'Secret' }, { name: 'a' })],
  [/not known; import its CRD/, withParams(ZONE_KIND, { name: 'a' })],
  [/either a name or a selector/, withParams(CONFIG_MAP, {})],
  [
    /IfNeeded it never settles.*tolerations/,
    bound('p', [adding("'/spec/tolerations/-'", "{'key': 'x', 'operator': 'Exists'}")], {
      reinvocationPolicy: 'IfNeeded',
    }),
  ],
  [
    /IfNeeded it never settles.*fails/,
    bound('p', [patching("[JSONPatch{op: 'remove', path: '/spec/containers/0/ports'}]")], {
      reinvocationPolicy: 'IfNeeded',
      matchConditions: [{ name: 'one', expression: 'size(object.spec.containers) == 1' }],
    }),
  ],
  [/unknown key/, bound('p', ZONE, { fromANewerVersion: true })],
  [/would be refused/, bound('p', [labelling('n', "object.metadata.?labels.n.orValue('') + 'x'")])],
  ...[
    labelling('a.io/zone', "'a'"),
    applying('Object{metadata: Object.metadata{labels: namespaceObject.metadata.labels}}'),
    adding("'/metadata/labels/' + jsonpatch.escapeKey('a.io/zone')"),
    adding("'/metadata/labels/' + request.namespace"),
    adding("'/metadata/labels'", "{'a.io/zone': 'a'}"),
  ].map((mutation) => [/selects by the label "a.io\/zone".* q may write/, [...selecting, ...bound('q', [mutation])]]),
])('is left out by name: %s', async (reason, objects) => {
  const { failures } = await imported(...objects);
  expect(failures).toEqual([expect.stringMatching(/^Left out: MutatingAdmissionPolicy(Binding)? p \(/)]);
  expect(failures[0]).toMatch(reason);
});

test('a selector is fine beside policies that write other labels, or those of other kinds', async () => {
  const others = [
    ...ZONE,
    adding("'/metadata/labels/' + jsonpatch.escapeKey('a.io/b')"),
    adding("'/metadata/annotations/' + request.namespace"),
  ];
  const elsewhere = bound('r', [labelling('a.io/zone', "'a'")], matching([rule('services')]));
  expect((await imported(...selecting, ...bound('q', others), ...elsewhere)).failures).toEqual([]);
});

test('what Kyverno has generated from a MutatingPolicy is imported once', async () => {
  const { metadata, spec } = admissionPolicy('zone', ZONE);
  const source = { apiVersion: 'policies.kyverno.io/v1', kind: 'MutatingPolicy', metadata, spec };
  const ownerReferences = [{ kind: 'MutatingPolicy', name: 'zone' }];
  const generated = bound('mpol-zone', ZONE).map((one) => ({ ...one, metadata: { ...one.metadata, ownerReferences } }));
  expect((await imported(source, ...generated)).steps.map(({ name }) => name)).toEqual(['zone']);
  expect((await imported(...generated)).steps.map(({ name }) => name)).toEqual(['mpol-zone']);
});
