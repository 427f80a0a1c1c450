import { chmodSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { ApiClient } from '../../src/cluster/client.ts';
import { findKubeConfig } from '../../src/cluster/kubeconfig.ts';
import { listAll } from '../../src/cluster/list.ts';
import { AUDIT, ENFORCE, serverIsAtLeast, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { CASES, CORPUS, createServiceAccounts, podsAndClaims } from '../support/corpus.ts';
import { generatedPod, madeValid } from '../support/generated-pods.ts';
import { PLATFORM_STEPS } from '../support/platform-steps.ts';
import { CLI, eventually, freePort, patchbay, run } from '../support/processes.ts';
import { samples } from '../support/property.ts';
import { configDocument, IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const SECRET = 'hunter2-do-not-print';
const container = (fields = {}) => ({
  name: 'app',
  image: IMAGE,
  env: [{ name: 'PASSWORD', value: SECRET }],
  ...fields,
});
const template = (name, spec = {}) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [container()], ...spec },
});

function workload(kind, name, spec = {}, podSpec = {}) {
  const selector = { matchLabels: { app: name } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { selector, template: template(name, podSpec), ...spec },
  };
}

const job = (name) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name },
  spec: { template: template(name, { restartPolicy: 'Never' }) },
});
const GREEDY = { containers: [container({ resources: { limits: { memory: '16Gi' } } })] };

// Beside a step of every mutator: those whose result cannot simply be computed again from the stored pod.
const STEPS = [
  ...PLATFORM_STEPS,
  {
    mutator: 'labels',
    name: 'creator',
    options: {
      overwrite: true,
      labels: { creator: '${{ request.userInfo.username }}' },
      annotations: { request: '${{ request.uid }}' },
    },
  },
  {
    mutator: 'labels',
    name: 'named',
    options: { overwrite: true, annotations: { name: "${{ object.metadata.?name.orValue('generated') }}" } },
  },
  {
    mutator: 'labels',
    name: 'canary',
    match: { objectSelector: { matchLabels: { canary: 'yes' } } },
    options: { labels: { traced: 'yes' } },
  },
  {
    mutator: 'labels',
    name: 'pinned',
    match: { when: 'has(object.spec.nodeName)' },
    options: { labels: { pinned: 'yes' } },
  },
  { mutator: 'labels', name: 'tenants', except: { users: ['admin'] }, options: { labels: { tenant: 'yes' } } },
  {
    mutator: 'patch',
    name: 'respelled',
    match: { when: "object.spec.containers.exists(c, c.name == 'app')" },
    options: {
      overrides: { spec: { hostPID: false, containers: [{ name: 'app', resources: { requests: { cpu: '0.1' } } }] } },
    },
  },
];

describeWithControllers('scan', () => {
  let cluster, controllers, webhook, reader;

  const podsIn = async (namespace) => (await cluster.must('GET', `/api/v1/namespaces/${namespace}/pods`)).items;
  const waitForPods = (namespace, count) =>
    eventually(`${count} pods in ${namespace}`, async () => (await podsIn(namespace)).length === count);

  const rbac = 'rbac.authorization.k8s.io';

  /** A kubeconfig for a ServiceAccount that can only get and list, in one namespace or in all. */
  async function readerOf(name, resources, namespace) {
    const rules = [{ apiGroups: ['*'], resources, verbs: ['get', 'list'] }];
    await cluster.create({ apiVersion: `${rbac}/v1`, kind: 'ClusterRole', metadata: { name }, rules });
    return holderOf(name, namespace);
  }

  /** A kubeconfig for a ServiceAccount that has the ClusterRole of this name. */
  async function holderOf(name, namespace) {
    await cluster.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } }, 'default');
    const subjects = [{ kind: 'ServiceAccount', name, namespace: 'default' }];
    const binding = { metadata: { name }, roleRef: { apiGroup: rbac, kind: 'ClusterRole', name }, subjects };
    await cluster.create(
      { apiVersion: `${rbac}/v1`, kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding', ...binding },
      namespace,
    );
    const { status } = await cluster.must('POST', `/api/v1/namespaces/default/serviceaccounts/${name}/token`, {
      spec: {},
    });
    const headers = { authorization: `Bearer ${status.token}` };
    await eventually('the role', () =>
      cluster.must('GET', `/api/v1/namespaces/${namespace ?? 'default'}/pods`, undefined, headers),
    );
    return cluster.kubeconfigFor(status.token);
  }

  async function scan(args, { kubeconfig = reader, steps } = {}) {
    const config = steps ? cluster.folder.write('other.yaml', configDocument(steps)) : webhook.configFile;
    const result = await patchbay(['scan', '-c', config, ...args], { env: { KUBECONFIG: kubeconfig } });
    expect(result.stdout + result.stderr).not.toContain(SECRET);
    return { ...result, report: args.includes('json') && result.stdout ? JSON.parse(result.stdout) : undefined };
  }

  beforeAll(async () => {
    // Compacted often and not cached, so that a continue token soon expires.
    cluster = await startControlPlane(['--etcd-compaction-interval=1s', '--watch-cache=false']);
    controllers = startControllers(cluster, [
      'deployment',
      'replicaset',
      'statefulset',
      'daemonset',
      'job',
      'clusterrole-aggregation',
    ]);
    await cluster.create({
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'node-1', labels: { 'topology.kubernetes.io/zone': 'a', 'example.com/pool': 'general' } },
    });
    for (const [name, labels] of Object.entries({
      old: ENFORCE,
      fresh: ENFORCE,
      trial: AUDIT,
      outside: {},
      excluded: ENFORCE,
    })) {
      await cluster.namespace({ name, labels });
    }

    const cronJob = await cluster.create(
      {
        apiVersion: 'batch/v1',
        kind: 'CronJob',
        metadata: { name: 'nightly' },
        spec: { schedule: '0 0 * * *', jobTemplate: { spec: job('nightly').spec } },
      },
      'old',
    );
    const ownedBy = (apiVersion, kind, name, uid) => [{ apiVersion, kind, name, uid, controller: true }];
    for (const object of [
      workload('Deployment', 'web', { replicas: 2, strategy: { type: 'Recreate' } }),
      workload('Deployment', 'greedy', {}, GREEDY),
      workload('StatefulSet', 'db', { updateStrategy: { type: 'OnDelete' } }),
      workload('DaemonSet', 'agent', {}, { tolerations: [{ operator: 'Exists' }] }),
      workload('ReplicaSet', 'plain'),
      job('migrate'),
      {
        ...job('nightly'),
        metadata: {
          name: 'nightly-1',
          ownerReferences: ownedBy('batch/v1', 'CronJob', 'nightly', cronJob.metadata.uid),
        },
      },
      pod({ containers: [container()] }, { name: 'bare' }),
      pod({}, { name: 'operated', ownerReferences: ownedBy('example.com/v1', 'Database', '$(reboot)\u001b[2J', 'x') }),
      pod({}, { name: 'finished' }),
      pod(
        { nodeName: 'node-1', automountServiceAccountToken: false },
        {
          name: 'static',
          annotations: { 'kubernetes.io/config.mirror': 'x' },
          ownerReferences: ownedBy('v1', 'Node', 'node-1', 'x'),
        },
      ),
    ]) {
      await cluster.create(object, 'old');
    }
    await cluster.must('PATCH', '/api/v1/namespaces/old/pods/finished/status', { status: { phase: 'Succeeded' } });
    for (const namespace of ['trial', 'outside', 'excluded'])
      await cluster.create(workload('Deployment', 'web'), namespace);
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    await cluster.create(
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: claim },
      'outside',
    );
    await Promise.all([
      waitForPods('old', 12),
      ...['trial', 'outside', 'excluded'].map((name) => waitForPods(name, 1)),
    ]);

    webhook = await installWebhook(cluster, STEPS, { registrationArgs: ['--exclude-namespace', 'excluded'] });
    reader = await readerOf('scanner', ['*']);
  });

  afterAll(async () => {
    await Promise.all([webhook?.stop(), controllers?.stop()]);
    await cluster?.stop();
  });

  test('shows what recreation would do, in every mode, with only the right to read', async () => {
    const { status, report } = await scan(['-A', '-o', 'json']);
    expect(status).toBe(1);
    expect(report.unread).toEqual([]);
    const rows = Object.fromEntries(
      report.namespaces.map(({ name, mode, objects, pods }) => [name, [mode, objects, pods]]),
    );
    expect(rows).toMatchObject({
      old: ['enforce', 9, 10],
      trial: ['audit', 1, 1],
      outside: ['none', 2, 1],
      excluded: ['none', 1, 1],
    });

    const outcomes = (namespace, name) => {
      const { steps } = report.recreated.find((entry) => entry.namespace === namespace && entry.name === name);
      return Object.fromEntries(steps.map((step) => [step.name, step.outcome]));
    };
    expect(outcomes('outside', 'web')).toMatchObject({ sidecar: 'changed', resources: 'changed', tenants: 'changed' });
    expect(outcomes('outside', 'data')).toEqual({ labels: 'changed', 'storage-class': 'changed' });
    expect(outcomes('old', 'greedy')).toEqual({ resources: 'denied' });
    expect(new Set(report.missed.map(({ namespace }) => namespace))).toEqual(new Set(['old']));
  });

  test('says how to mend the pods of each kind of owner', async () => {
    const { report } = await scan(['-n', 'old', '-o', 'json']);
    const remedies = Object.fromEntries(
      report.missed.map(({ kind, name, command, remedy }) => [`${kind}/${name}`, command ?? remedy]),
    );
    expect(remedies).toEqual({
      'Deployment/web': 'kubectl rollout restart deployment/web -n old',
      'DaemonSet/agent': 'kubectl rollout restart daemonset/agent -n old',
      'StatefulSet/db': 'kubectl delete pod db-0 -n old',
      'ReplicaSet/plain': expect.stringMatching(/^kubectl delete pod plain-\w+ -n old$/),
      'Deployment/greedy': expect.stringContaining('would be denied'),
      'Job/migrate': expect.stringContaining('cannot be restarted'),
      'CronJob/nightly': expect.stringContaining('the next run'),
      'Pod/bare': expect.stringContaining('Nothing recreates'),
      'Database/$(reboot)\u001b[2J': expect.stringContaining('its controller'),
    });
  });

  test('prints a table, and no control characters', async () => {
    expect((await scan(['-A'])).stdout).not.toContain('\u001b');
    const { stdout } = await scan(['-A', '--verbose']);
    expect(stdout).toMatch(/^NAMESPACE +MODE +OBJECTS +STEP +CHANGED +DENIED +FAILED +AUDITED +SKIPPED$/m);
    expect(stdout).toMatch(/^old +enforce +9 +resources +8 +1 +0 +0 +0$/m);
    expect(stdout).toMatch(/^Would be denied:\nold\/Deployment\/greedy\n {2}resources +denied +container "app"/m);
    expect(stdout).toContain('Not enforced in excluded, which the webhook configuration excludes.');
    expect(stdout).toContain('Not enforced in outside, trial. A namespace opts in');
    expect(stdout).not.toContain('\u001b');
  });

  test('the restart line mends the pods', async () => {
    const web = async () => (await scan(['-n', 'old', '-o', 'json'])).report.missed.find(({ name }) => name === 'web');
    const { command, pods } = await web();
    expect((await cluster.kubectl(command.split(' ').slice(1))).status).toBe(0);
    await eventually('new pods', async () => {
      const names = (await podsIn('old'))
        .map(({ metadata }) => metadata.name)
        .filter((name) => name.startsWith('web-'));
      return names.length === 2 && !names.some((name) => pods.includes(name));
    });
    expect(await web()).toBeUndefined();
  });

  test('a mutated pod is not reported, whatever has happened to it since', async () => {
    const objects = [
      workload('Deployment', 'web'),
      workload('StatefulSet', 'db'),
      workload('DaemonSet', 'agent', {}, { tolerations: [{ operator: 'Exists' }] }),
      job('migrate'),
    ];
    for (const object of [...objects, pod(), pod({}, { name: undefined, generateName: 'run-' })])
      await cluster.create(object, 'fresh');
    await waitForPods('fresh', 6);
    for (const { metadata } of await podsIn('fresh')) {
      const path = `/api/v1/namespaces/fresh/pods/${metadata.name}`;
      await cluster.must('POST', `${path}/binding`, { metadata: { name: metadata.name }, target: { name: 'node-1' } });
      await cluster.must('PATCH', `${path}/status`, { status: { phase: 'Running' } });
      await cluster.must('PATCH', `${path}?fieldManager=kubectl-label`, { metadata: { labels: { canary: 'yes' } } });
      await cluster.must('PATCH', `${path}/ephemeralcontainers`, {
        spec: { ephemeralContainers: [{ name: 'debug', image: 'busybox' }] },
      });
      if (!serverIsAtLeast('1.33')) continue;
      await cluster.must('PATCH', `${path}/resize`, {
        spec: { containers: [{ name: 'app', resources: { limits: { cpu: '1' } } }] },
      });
    }
    const { status, report, stderr } = await scan(['-n', 'fresh', '-o', 'json', '--outdated']);
    expect(report).toMatchObject({ missed: [], outdated: [] });
    expect(report.namespaces[0].pods).toBe(6);
    expect(status).toBe(0);
    expect(stderr).toContain('Step tenants was not checked for some running pods');

    const added = { mutator: 'labels', name: 'added', options: { overwrite: true, annotations: { name: 'other' } } };
    const audited = { mutator: 'labels', name: 'audited', mode: 'audit', options: { labels: { a: 'b' } } };
    const { missed } = (await scan(['-n', 'fresh', '-o', 'json'], { steps: [...PLATFORM_STEPS, added, audited] }))
      .report;
    expect(missed.map(({ steps }) => steps.map(({ name }) => name))).toEqual(Array(6).fill(['added']));
  });

  test('no pod that went through the webhook is reported, of the cases, the corpus and generated ones', async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const known = [CASES, CORPUS].flatMap((folder) => (folder ? podsAndClaims(folder) : []));
    await createServiceAccounts(cluster, known, namespace);
    const pods = [...known.map(({ object }) => object), ...samples(generatedPod, 60)].filter(
      ({ kind }) => kind === 'Pod',
    );
    for (const [index, object] of pods.entries()) {
      // Some stay invalid, and some are denied.
      const metadata = { ...object.metadata, name: `pod-${index}`, ownerReferences: undefined };
      await madeValid({ ...object, metadata }, (version) =>
        cluster.request('POST', `/api/v1/namespaces/${namespace}/pods`, version),
      );
    }
    // A controller's pods are judged by its template too.
    const stored = new Set((await podsIn(namespace)).map(({ metadata }) => metadata.name));
    const sets = `/apis/apps/v1/namespaces/${namespace}/replicasets`;
    for (const [index, { metadata, spec }] of pods.entries()) {
      const name = `pod-${index}`;
      const template = { metadata: { annotations: metadata?.annotations, labels: { app: name } }, spec };
      if (stored.has(name) && index % 3 === 0)
        await cluster.request('POST', sets, workload('ReplicaSet', name, { template }));
    }
    await eventually('a pod or a refusal for each ReplicaSet', async () => {
      const { items } = await cluster.must('GET', sets);
      return items.length > 0 && items.every(({ status }) => status.replicas > 0 || status.conditions);
    });
    const { report } = await scan(['-n', namespace, '-o', 'json', '--outdated']);
    expect(report.namespaces[0].pods).toBeGreaterThan(pods.length / 2);
    expect(report.missed).toEqual([]);
    expect(report.outdated).toEqual([]);
  });

  test.each([
    ['old', /has the mode enforce.*\n[^]*sidecar +changed [^]*rollout restart daemonset\/agent/, 1],
    ['trial', /has the mode audit, since its label/, 0],
    ['outside', /has the mode none, since it has no label patchbay.k8s\/mode/, 0],
    ['excluded', /has the mode none, since the registration wants kubernetes.io\/metadata.name notin/, 0],
  ])('--pod --explain in the namespace %s', async (namespace, expected, expectedStatus) => {
    const [{ metadata }] = await podsIn(namespace);
    const { status, stdout } = await scan(['-n', namespace, '--pod', `pod/${metadata.name}`, '--explain']);
    expect(stdout).toMatch(expected);
    expect(stdout).toMatch(/canary +unmatched +objectSelector wants canary=yes, and saw nothing/);
    expect(status).toBe(expectedStatus);
  });

  test("a failure's reason leaves out the value that caused it", async () => {
    const steps = [
      { mutator: 'resources', options: { requests: { cpu: '${{ object.spec.containers[0].env[0].value }}' } } },
    ];
    const { status, stdout } = await scan(['-n', 'old', '--pod', 'bare', '--explain'], { steps });
    expect(stdout).toMatch(/resources +failed +options.requests.cpu is not valid/);
    expect(status).toBe(1);
  });

  test('reads custom kinds that a step handles, and never Secrets', async () => {
    const versions = [{ name: 'v2', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
    const spec = { group: 'example.com', scope: 'Namespaced', names: { plural: 'mice', kind: 'Mouse' }, versions };
    await cluster.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'mice.example.com' },
      spec,
    });
    const mouse = { apiVersion: 'example.com/v2', kind: 'Mouse', metadata: { name: 'jerry' } };
    await eventually('the kind', () => cluster.must('POST', '/apis/example.com/v2/namespaces/trial/mice', mouse));
    await eventually('discovery', () => cluster.must('GET', '/apis/example.com/v2'));
    const apiResources = ['mice.example.com', 'cats.example.org', 'secrets', 'namespaces'];
    const { report } = await scan(['-n', 'trial', '-o', 'json'], {
      steps: [{ mutator: 'labels', options: { apiResources, labels: { a: 'b' } } }],
    });
    expect(report.recreated.map(({ kind, name }) => `${kind}/${name}`)).toEqual(['Mouse/jerry', 'Namespace/trial']);
    expect(report.notes).toEqual([
      expect.stringContaining('never called for cats.example.org, which is not served'),
      expect.stringContaining('Secrets are never read'),
    ]);
  });

  test('reports what it may not read, and goes on', async () => {
    const kubeconfig = await readerOf('tenant', ['pods', 'deployments'], 'trial');
    const { status, report, stderr } = await scan(['-n', 'trial', '-o', 'json'], { kubeconfig });
    expect(status).toBe(1);
    expect(report.namespaces).toEqual([expect.objectContaining({ mode: 'unknown', objects: 1, pods: 1 })]);
    expect(report.unread.map(({ resource }) => resource)).toEqual(
      expect.arrayContaining(['namespaces', 'replicasets.apps']),
    );
    expect(stderr).toMatch(/Not read: cronjobs.batch: .*cannot list resource "cronjobs"/);
    expect(report.recreated).toEqual([expect.objectContaining({ kind: 'Deployment', name: 'web' })]);
  });

  test('the built-in view role is enough for one namespace', async () => {
    const args = ['-n', 'outside', '-o', 'json'];
    const { status, report } = await scan(args, { kubeconfig: await holderOf('view', 'outside') });
    expect(report.unread).toEqual([]);
    expect(status).toBe(0);
    expect(report.namespaces).toMatchObject([{ name: 'outside', mode: 'none', pods: 1 }]);
    expect(report.recreated).toEqual((await scan(args)).report.recreated);
    expect(report.notes).toContainEqual(expect.stringContaining('may not be read'));
  });

  test("follows kubectl's conventions", async () => {
    const { clusters, users } = JSON.parse(readFileSync(reader, 'utf8'));
    const context = (name, namespace) => ({ name, context: { cluster: 'test', user: 'test', namespace } });
    cluster.folder.write('token', `${users[0].user.token}\n`);
    const first = cluster.folder.write('first', {
      'current-context': 'a',
      contexts: [context('a', 'trial')],
      users: [{ name: 'test', user: { tokenFile: 'token' } }],
    });
    const second = cluster.folder.write('second', {
      'current-context': 'b b',
      contexts: [context('a', 'fresh'), context('b b', 'old')],
      clusters,
      users: [{ name: 'test', user: { token: 'wrong' } }],
    });
    const kubeconfig = [`${first}.missing`, first, cluster.folder.write('empty', ''), second].join(delimiter);
    const scanned = async (...args) => (await scan([...args, '-o', 'json'], { kubeconfig })).report;

    expect((await scanned()).namespaces).toMatchObject([{ name: 'trial' }]);
    expect((await scanned('--kubeconfig', reader)).namespaces).toMatchObject([{ name: 'default' }]);
    const commands = (await scanned('--context', 'b b')).missed.map(({ command }) => command);
    expect(commands).toContain("kubectl --context 'b b' rollout restart daemonset/agent -n old");
  });

  test('runs a credential plugin that lies beside its kubeconfig', async () => {
    const { users, ...rest } = JSON.parse(readFileSync(reader, 'utf8'));
    const apiVersion = 'client.authentication.k8s.io/v1';
    const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: users[0].user });
    chmodSync(cluster.folder.write('login', `#!/bin/sh\necho '${credential}'\n`), 0o755);
    const user = { exec: { apiVersion, command: './login' } };
    const kubeconfig = cluster.folder.write('with-plugin', { ...rest, users: [{ name: 'test', user }] });
    expect(await scan([], { kubeconfig })).toMatchObject({ status: 0, stderr: '' });
  });

  test('names the cause when it cannot start', async () => {
    const down = readFileSync(reader, 'utf8').replace(cluster.url, `https://127.0.0.1:${await freePort()}`);
    for (const [args, status, message] of [
      [['--context', 'tset'], 2, /no context "tset"; did you mean "test"/],
      [['-n', 'nowhere'], 2, /no namespace "nowhere"/],
      [['--pod', 'nobody'], 2, /namespace "default" has no pod "nobody"/],
      [['--explain'], 2, /name it with --pod/],
      [['--kubeconfig', cluster.folder.write('none', '')], 2, /no cluster is set up/],
      [['--kubeconfig', cluster.folder.write('broken', `users: [{token: ${SECRET}\n`)], 2, /broken:\d+:\d+: /],
      [['--kubeconfig', cluster.kubeconfigFor('wrong')], 1, /Unauthorized; log in/],
      [['--kubeconfig', cluster.folder.write('down', down)], 1, /could not read .*ECONNREFUSED/],
    ]) {
      expect(await scan(args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    }
  });

  test('shows progress only on a terminal', async () => {
    const args = ['scan', '-c', webhook.configFile, '--kubeconfig', reader, '-n', 'trial'];
    const asTerminal = ['--import', 'data:text/javascript,process.stderr.isTTY=true', CLI];
    const { stderr } = await run(process.execPath, [...asTerminal, ...args], { env: { TERM: 'xterm' } });
    expect(stderr).toContain('Reading pods: 1 of 1\r\u001b[K');
    expect((await patchbay(args)).stderr).toBe('');
  });

  test('a list whose continue token expires still gives each object once', async () => {
    const client = new ApiClient(await findKubeConfig({ kubeconfig: reader }));
    const path = '/api/v1/namespaces/old/pods';
    const names = [];
    for await (const { metadata } of listAll(client, path, { pageSize: 5 })) {
      if (names.push(metadata.name) > 1) continue;
      // This token is younger than the list's.
      const token = encodeURIComponent((await cluster.must('GET', `${path}?limit=1`)).metadata.continue);
      await eventually(
        'the token to expire',
        async () => (await cluster.request('GET', `${path}?continue=${token}`)).status === 410,
      );
    }
    client.close();
    expect(names).toEqual((await podsIn('old')).map(({ metadata }) => metadata.name));
  });
});
