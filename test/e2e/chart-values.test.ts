import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { summarizeReplicaSet } from '../../src/cluster/replica-set.ts';
import { loadConfig } from '../../src/config/load.ts';
import { parseOtherConfig } from '../../src/config/other-config.ts';
import { parseYaml } from '../../src/yaml/read.ts';
import { CHART, mountedFile, ofKind, render, renderText } from '../support/chart.ts';
import { describeWithCluster } from '../support/control-plane.ts';
import { binary, run, scratchFolder } from '../support/processes.ts';
import { startWebhook } from '../support/webhook.ts';

const CERTIFICATE = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const withSteps = (...steps) => ({ config: { steps } });
const withModule = (mutator) => ({
  ...withSteps({ mutator }),
  extraRules: [{ resources: ['pods'], operations: ['CREATE'] }],
});
const asText = (steps) => ({ config: `apiVersion: patchbay.k8s/v1\nkind: Config\n${steps}\n` });

describeWithCluster(
  "the chart's values",
  () => {
    test('the chart passes helm lint', async () => {
      expect(await run(binary('helm'), ['lint', '--strict', CHART])).toMatchObject({ status: 0 });
    });

    test('two renders are identical, and hold nothing that the service writes', async () => {
      const values = withSteps({ mutator: 'privileged' }, { mutator: 'eviction-hold' }, { mutator: 'pod-security' });
      const first = await renderText(values);
      expect(await renderText(values)).toBe(first);
      expect(first).not.toMatch(/^ *(caBundle|data):/m);
    });

    test('every entry exists whatever the steps, so an upgrade adds none that lacks its caBundle', async () => {
      const webhooks = (await render(withSteps())).flatMap((object) => object.webhooks ?? []);
      expect(webhooks.map(({ name, rules }) => [name, rules])).toEqual(
        ['mutate', 'audit', 'reapply', 'validate', 'evictions', 'opt-out', 'feedback', 'feedback-audit'].map((name) => [
          `${name}.patchbay.k8s`,
          undefined,
        ]),
      );
    });

    test('without feedback, only a config that names runtimeClassName may read RuntimeClasses', async () => {
      const patching = (spec) =>
        renderText({
          config: { workloads: { feedback: 'off' }, steps: [{ mutator: 'patch', options: { overrides: { spec } } }] },
        });
      expect(await patching({ runtimeClassName: 'sandbox' })).toContain('resources: ["runtimeclasses"]');
      expect(await patching({ hostname: 'a' })).not.toContain('runtimeclasses');
    });

    const PODS = ['daemonsets', 'jobs', 'replicasets', 'replicationcontrollers', 'statefulsets'];
    const stepOf = (mutator, options) => ({ config: { steps: [{ mutator, options }] } });
    const moduleFor = (phase) => ({
      config: { steps: [{ mutator: './own.js' }] },
      modules: { 'own.js': '' },
      extraRules: [{ resources: ['pods'], operations: ['CREATE'], phase }],
    });

    test.each([
      [stepOf('labels', { labels: { a: 'b' } }), []],
      [stepOf('labels', { annotations: { a: 'b' }, overwrite: true }), []],
      [stepOf('labels', { labels: { a: 'b' }, overwrite: true }), PODS],
      [stepOf('labels', { labels: { a: 'b' }, overwrite: true, apiResources: ['services'] }), []],
      [stepOf('labels', { labels: { a: 'b' }, overwrite: true, apiResources: ['replicasets.apps'] }), ['deployments']],
      [stepOf('patch', { defaults: { metadata: { labels: { a: 'b' } } } }), []],
      [stepOf('patch', { overrides: { spec: { hostname: '${{ object.metadata.labels.a }}' } } }), []],
      [stepOf('patch', { overrides: { metadata: '${{ values.metadata }}' } }), PODS],
      [stepOf('patch', { remove: ['/metadata/labels/a'] }), PODS],
      [stepOf('patch', { defaults: { spec: { serviceAccountName: 'app' } } }), ['serviceaccounts']],
      [{ config: { steps: [], tenants: { mutators: ['labels', 'patch'] } } }, []],
      [moduleFor('validate'), []],
      [moduleFor('mutate'), [...PODS, 'serviceaccounts'].sort()],
    ])('%j may read the controllers and accounts %j', async (values, resources) => {
      const { rules } = (await render(values)).find(
        ({ kind, metadata }) => kind === 'ClusterRole' && metadata.name === 'patchbay',
      );
      const asked = [...PODS, 'deployments', 'serviceaccounts'];
      expect(
        rules
          .flatMap((rule) => rule.resources)
          .filter((name) => asked.includes(name))
          .sort(),
      ).toEqual(resources);
    });

    test("a config's values reach the pod with their types and characters", async () => {
      const values = String.raw`
config:
  steps:
    - mutator: /own.js
      except: {namespaces: [a], until: 2027-03-01}
      options:
        numbers: [1000000, 1000680000, 9007199254740991, 0.1, 0.0000001, -1, 0, 0644]
        words: ["yes", "on", "N", "true", "null", "~", "", "0644", "0o7", "0x1F", "1e3", "1_000", "1.10", "12:30", "=", ".inf"]
        text: ["$\x7b{ a < b && c }}", "{{ .Release.Name }}", "a: b # c", " a ", "a\r\nb", "a\n\n---\n b\n\n", "\tü€😀", "$(HOME)"]
        long: "${'many  words '.repeat(30)}"
        keys: {"yes": 1, "0644": 2, __proto__: 3, "<<x": 4}
        empty: [null, {}, [], false]
        the-last: "a block\nthat ends the file\n"
extraRules: [{resources: [pods], operations: [CREATE]}]`;
      const [mounted] = parseYaml(mountedFile(await render(values), 'patchbay.yaml'), 'mounted');
      expect(mounted.value.steps).toEqual(parseYaml(values, 'values')[0].value.config.steps);
    });

    test.each([
      ['comments and blank lines', '# ours\n---\nsteps:\n\n  - mutator: privileged  \n\n\n'],
      ['a byte order mark and CRLF', '\uFEFFsteps:\r\n  - mutator: privileged\r\n'],
      ['indentation and no last newline', '  steps:\n  - mutator: privileged'],
    ])('a file with %s reaches the pod byte for byte', async (_, text) => {
      const folder = scratchFolder();
      const file = folder.write('patchbay.yaml', text);
      const flags = ['--set-file', `config=${file}`, '--set-file', `modules.own\\.js=${file}`];
      const objects = await render({}, flags).finally(folder.remove);
      expect([mountedFile(objects, 'patchbay.yaml'), mountedFile(objects, 'own.js')]).toEqual([text, text]);
      expect(ofKind(objects, 'MutatingWebhookConfiguration').webhooks[0].rules[0].resources).toEqual(['pods']);
    });

    test("configs give the pod and its ReplicaSet's readers one config, and the rules are made from all", async () => {
      const labelled = (name, apiResources) => ({
        steps: [{ mutator: 'labels', name, options: { apiResources, labels: { [name]: '${{ values.region }}' } } }],
      });
      const objects = await render({
        config: { values: { region: 'none' }, ...labelled('first') },
        configs: {
          a: labelled('third', ['services']),
          'a-b': labelled('second'),
          'z.yml': 'apiVersion: patchbay.k8s/v1\nkind: Config\nvalues: { region: eu-1 }',
          removed: null,
        },
      });
      const deployment = ofKind(objects, 'Deployment');
      const { containers, volumes } = deployment.spec.template.spec;
      expect(containers[0].args).toContain('--config=/app/config');
      const folder = scratchFolder();
      for (const { path } of volumes[0].downwardAPI.items) folder.write(path, mountedFile(objects, path));
      const mounted = await loadConfig(folder.path).finally(folder.remove);
      expect([mounted.steps.map(({ name }) => name), mounted.values]).toEqual([
        ['first', 'second', 'third'],
        { region: 'eu-1' },
      ]);
      const { config } = await parseOtherConfig(summarizeReplicaSet(deployment).configFiles, mounted);
      expect([config.digest, config.values]).toEqual([mounted.digest, mounted.values]);
      const { rules } = ofKind(objects, 'MutatingWebhookConfiguration').webhooks[0];
      expect(rules.flatMap(({ resources }) => resources)).toEqual(expect.arrayContaining(['pods', 'services']));
    });

    test.each([
      ['/app/own/step.js', {}],
      ['../own/step.js', {}],
      ['./step.js', { extraArgs: ['--config=/app/own/patchbay.yaml'] }],
    ])('the module %s may lie in the image, with %j', async (path, values) => {
      expect(mountedFile(await render({ ...withModule(path), ...values }), 'patchbay.yaml')).toContain(path);
    });

    test('a config that extraArgs name is served alone, and no other replica takes the annotation for it', async () => {
      const deployment = ofKind(await render({ extraArgs: ['--config=/app/own'] }), 'Deployment');
      const [{ args }] = deployment.spec.template.spec.containers;
      expect(args.filter((arg) => arg.startsWith('--config'))).toEqual(['--config=/app/own']);
      expect(summarizeReplicaSet(deployment).configFiles).toBeUndefined();
    });

    test('an expression may stand for an option of any type', async () => {
      const options = { native: '${{ true }}', position: "${{ 'last' }}", volumes: '${{ [] }}', env: ['${{ {} }}'] };
      const objects = await render(withSteps({ mutator: 'sidecar', options }));
      expect(parseYaml(mountedFile(objects, 'patchbay.yaml'), 'mounted')[0].value.steps[0].options).toEqual(options);
    });

    test.each([
      ['an unknown value', { replicas: 3 }, /replicas/],
      ['an unknown mutator', withSteps({ mutator: 'sidecars' }), /steps.0.mutator/],
      ['a wrong option', withSteps({ mutator: 'privileged', options: { onViolation: 'warn' } }), /onViolation/],
      ['a computed rule', withSteps({ mutator: 'labels', options: { apiResources: '${{ [] }}' } }), /apiResources/],
      ['a misspelt resource', withSteps({ mutator: 'labels', options: { apiResources: ['pod'] } }), /"pod" is not/],
      ['text that is not YAML', asText('steps: ['), /config is not a YAML map/],
      ["a file's name in place of its text", { config: 'patchbay.yaml' }, /--set-file config=patchbay.yaml/],
      ['a repository with a tag', { image: { repository: 'localhost:5000/patchbay:0.2.0' } }, /into image.tag/],
      ['text without steps', asText('annotate: true'), /config.steps must be a list/],
      ['text with an unknown mutator', asText('steps: [{mutator: sidecars}]'), /"sidecars" is not a mutator/],
      ['text with an unknown key', asText('steps: [{mutator: images, option: {}}]'), /unknown key "option"/],
      ['text with an unknown option', asText('steps: [{mutator: images, options: {alowed: [a]}}]'), /"alowed"/],
      ['a module without rules', withSteps({ mutator: './own.js' }), /would never be called/],
      ['a module that is not in modules', withModule('./own.js'), /steps\[0\]: .\/own.js is not in modules/],
      ['a typo in one of configs', { configs: { a: 'step: []' } }, /configs.a: unknown key "step"/],
      ['a wrong step in one of configs', { configs: { a: { steps: [{ mutator: 'sidecars' }] } } }, /configs.a.steps.0/],
      [
        'a name that two files use',
        { configs: { a: 'steps: [{mutator: labels}]' } },
        /configs.a.steps\[0\]: config.steps\[0\] is called "labels" too/,
      ],
      [
        'a key that two files set',
        { configs: { a: { annotate: false }, b: { annotate: false } } },
        /configs.b.annotate is set in configs.a too/,
      ],
      ['too much for annotations', { modules: { 'own.js': 'x'.repeat(250_000) } }, /over the limit of 240 KiB/],
      ["hostNetwork on the kubelet's port", { hostNetwork: true }, /10250 is the kubelet's/],
      ['a glob among the excluded namespaces', { excludeNamespaces: ['kube-*'] }, /excludeNamespaces/],
      ['a Secret that nothing vouches for', { certificates: { source: 'secret', secretName: 'own' } }, /caBundle/],
      ['a Secret that would be ignored', { certificates: { secretName: 'own' } }, /has no effect unless/],
      ['a key in a bundle', { certificates: { clientCa: `${CERTIFICATE}-----BEGIN PRIVATE KEY-----` } }, /private key/],
    ])('%s is refused', async (_, values, message) => {
      await expect(render(values)).rejects.toThrow(message);
    });

    test("the image's entrypoint, which holds Node's flag, stays in use beside a user's NODE_OPTIONS", async () => {
      const extraEnv = [{ name: 'NODE_OPTIONS', value: '--enable-source-maps' }];
      const objects = await render({ extraEnv });
      const [container] = ofKind(objects, 'Deployment').spec.template.spec.containers;
      expect([container.command, container.args[0], container.env.slice(1)]).toEqual([undefined, 'serve', extraEnv]);
    });

    test('the fixed user can be removed, for OpenShift', async () => {
      const objects = await render({ podSecurityContext: { runAsUser: null, runAsGroup: null } });
      expect(ofKind(objects, 'Deployment').spec.template.spec.securityContext).toEqual({
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
      });
    });

    test("cert-manager's objects form a chain from the mounted Secret to a CA, and inject it", async () => {
      const objects = await render({ certificates: { source: 'cert-manager' } });
      const find = (kind, test) => objects.find((object) => object.kind === kind && test(object));
      const storedIn = (name) => find('Certificate', ({ spec }) => spec.secretName === name);
      const issuerOf = ({ spec }) => find('Issuer', ({ metadata }) => metadata.name === spec.issuerRef.name);
      const leaf = storedIn(ofKind(objects, 'Deployment').spec.template.spec.volumes[1].secret.secretName);
      expect(leaf.spec.dnsNames).toEqual(['patchbay.patchbay.svc']);
      const ca = storedIn(issuerOf(leaf).spec.ca.secretName);
      expect([ca.spec.isCA, issuerOf(ca).spec]).toEqual([true, { selfSigned: {} }]);
      for (const { metadata } of objects.filter(({ webhooks }) => webhooks))
        expect(metadata.annotations['cert-manager.io/inject-ca-from']).toBe(`patchbay/${leaf.metadata.name}`);
    });

    test('the alerts and the dashboard read only metrics that the service has', async () => {
      const webhook = await startWebhook([]);
      const exported = await webhook.metrics().finally(() => webhook.stop());
      const queries = ['alerts.yaml', 'dashboard.json'].map((name) => readFileSync(join(CHART, 'files', name), 'utf8'));
      const names = queries.join().match(/\b(patchbay|process)_\w+/g);
      expect(names.filter((name) => !exported.includes(`# TYPE ${name.replace(/_bucket$/, '')} `))).toEqual([]);
    });
  },
  ['helm'],
);
