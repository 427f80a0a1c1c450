// One release, from install to uninstall, on a cluster with a kubelet. Each test starts where the last one ended.
import { X509Certificate } from 'node:crypto';
import { issueAuthority, issueLeaf } from '../../src/cluster/certificates/issue.ts';
import { podCreation } from '../../src/engine/handles.ts';
import { patchbay, scratchFolder } from '../support/processes.ts';
import { configDocument, pod } from '../support/requests.ts';
import { labelling, namespaceConfig, stepException } from '../support/tenancy.ts';
import {
  create,
  createNamespaces,
  get,
  helm,
  IMAGE,
  installReleased,
  isReady,
  kubectl,
  PATCHBAY_CLUSTER_KUBECONFIG,
  PATIENCE,
  patiently,
  RELEASE,
  replicas,
  settled,
  uninstall,
  upgrade,
  whileCreating,
} from './cluster.ts';

const [ENFORCED, OTHER] = [`${RELEASE}-enforced`, `${RELEASE}-other`];
const CONFIGURATIONS = 'mutatingwebhookconfigurations,validatingwebhookconfigurations';
const TIMEOUT = 2 * PATIENCE * 1000;

// Patchbay's image is the one that the nodes are sure to have.
const container = (name, ...command) => ({ name, image: IMAGE, imagePullPolicy: 'IfNotPresent', command });
const sleeper = { terminationGracePeriodSeconds: 1, containers: [container('app', 'sleep', 'infinity')] };
const unscheduled = pod({ ...sleeper, schedulerName: 'none' }, { name: undefined, generateName: 'load-' });

const stepsWith = (revision, cpu = '10m') => [
  { mutator: 'sidecar', options: { containers: [container('agent', 'sleep', 'infinity')] } },
  { mutator: 'resources', options: { requests: { cpu, memory: '16Mi' } } },
  { mutator: 'labels', options: { labels: { revision } } },
];
const FIRST = { config: { steps: stepsWith('1') } };

/** Adds the first validating rules, a module, and rules for updates and evictions. */
const second = (revision = '2', cpu = undefined) => ({
  config: {
    steps: [
      ...stepsWith(revision, cpu),
      { mutator: './stamp.js', options: { text: '${{ request.namespace }}' } },
      { mutator: 'images', options: { rewrite: [{ from: 'old.example', to: 'new.example' }] } },
      { mutator: 'eviction-hold' },
    ],
  },
  extraRules: [podCreation],
  modules: {
    'stamp.js': `
      import { defineMutator, podCreation, z } from 'kube-patchbay';
      export default defineMutator({
        name: 'stamp',
        handles: [podCreation],
        options: z.strictObject({ text: z.string() }),
        mutate(pod, { text }) { (pod.metadata.labels ??= {}).stamp = text; },
        validate(pod, options, context) { if (pod.spec.hostname) context.deny('no hostname, please'); },
      });`,
  },
});

const mutationsOf = ({ metadata, spec }) =>
  `${spec.initContainers?.[0].name}, ${spec.containers[0].resources.requests?.cpu}, ${metadata.labels?.revision}`;

function report(created, refused) {
  process.stderr.write(`${expect.getState().currentTestName}: ${created.length} created, ${refused.length} refused\n`);
}

/** No creation may fail during the action, and every pod must have the whole of one of these revisions. */
async function expectUndisturbed(revisions, action, object = unscheduled) {
  const { created, refused } = await whileCreating(ENFORCED, object, action);
  report(created, refused);
  expect(refused).toEqual([]);
  expect([...new Set(created.map(mutationsOf))].sort()).toEqual(revisions.map((one) => `agent, 10m, ${one}`));
}

const dryRun = (object) => kubectl(`create -n ${ENFORCED} --dry-run=server -f - -o json`, object).then(JSON.parse);

/** The denial of a pod that only an older config admits, once that no longer counts. */
const bindingDenial = (object) =>
  patiently('a denial', () =>
    dryRun(object).then(
      () => undefined,
      ({ message }) => message,
    ),
  );

let stuckAt;

/** After a command has failed or a wait has run out, the later tests would only run out too. */
function step(name, body) {
  const guarded = async () => {
    if (stuckAt) throw new Error(`not run, since "${stuckAt}" left the release in an unknown state`);
    try {
      await body();
    } catch (error) {
      if (!error.matcherResult) stuckAt = name;
      const logs = `logs -n ${RELEASE} -l app.kubernetes.io/instance=${RELEASE} --prefix --ignore-errors`;
      process.stderr.write((await kubectl(`get pods -n ${RELEASE}`)) + (await kubectl(logs)));
      throw error;
    }
  };
  test(name, guarded, TIMEOUT);
}

const deletePods = (pods) => kubectl(`delete pod -n ${RELEASE} ${pods.map(({ metadata }) => metadata.name).join(' ')}`);

const madeNamespaces = [];
beforeAll(async () => {
  await createNamespaces([ENFORCED, OTHER], madeNamespaces);
  // Its own namespace opts in, which must not keep its pods from starting.
  await kubectl(`label namespace ${RELEASE} patchbay.k8s/mode=enforce pod-security.kubernetes.io/enforce=restricted`);
}, TIMEOUT);

afterAll(() => uninstall(madeNamespaces), TIMEOUT);

describe('a fresh install', () => {
  step('is ready after helm install --wait, and passes helm test', async () => {
    await upgrade(FIRST);
    await kubectl(`label namespace ${ENFORCED} patchbay.k8s/mode=enforce`);
    expect(mutationsOf(await create(ENFORCED, unscheduled))).toBe('agent, 10m, 1');
    expect(await helm(`test ${RELEASE}`)).toMatch(/Phase:\s+Succeeded/);
  });

  step("a Deployment's pods run with sidecar and defaults, and a Job with a sidecar completes", async () => {
    const labels = { app: 'shop' };
    await create(ENFORCED, {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'shop' },
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: sleeper } },
    });
    const once = { ...sleeper, restartPolicy: 'Never', containers: [container('app', 'true')] };
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'tally' },
      spec: { template: { spec: once } },
    };
    await create(ENFORCED, job);

    await kubectl(`rollout status -n ${ENFORCED} deployment/shop --timeout=${PATIENCE}s`);
    const [running] = (await get(`pods -n ${ENFORCED} -l app=shop`)).items;
    expect(mutationsOf(running)).toBe('agent, 10m, 1');
    expect(running.status.initContainerStatuses[0].state).toHaveProperty('running');

    await kubectl(`wait -n ${ENFORCED} job/tally --for=condition=Complete --timeout=${PATIENCE}s`);
    expect((await get(`pods -n ${ENFORCED} -l job-name=tally`)).items.map(mutationsOf)).toEqual(['agent, 10m, 1']);
  });
});

describe('under steady pod creation', () => {
  step('an upgrade changes the config, and adds rules and a module', async () => {
    await expectUndisturbed([1, 2], () => upgrade(second()).then(settled));
    expect((await create(ENFORCED, unscheduled)).metadata.labels.stamp).toBe(ENFORCED);
    expect(await bindingDenial(pod({ ...sleeper, hostname: 'a' }))).toContain('no hostname, please');
  });

  step('a rolling restart', () =>
    expectUndisturbed([2], () => kubectl(`rollout restart -n ${RELEASE} deployment/${RELEASE}`).then(settled)),
  );

  step('one replica is deleted', () =>
    expectUndisturbed([2], async () => deletePods([(await replicas())[0]]).then(settled)),
  );

  step('the leaf and the CA are renewed, without a restart', () =>
    expectUndisturbed([2], async () => {
      await upgrade({ ...second(), certificates: { lifetime: '45s', caLifetime: '90s' } });
      const identities = (pods) => pods.map((one) => [one.metadata.uid, one.status.containerStatuses[0].restartCount]);
      const before = identities(await settled());

      const stored = async () => {
        const { data } = await get(`secret ${RELEASE}-tls -n ${RELEASE}`);
        return { ca: atob(data['ca.crt']), leaf: new X509Certificate(atob(data['tls.crt'])) };
      };
      const first = await stored();
      const leavesByCa = new Map();
      await patiently('a new leaf from one CA, and a bundle without the first CA', async () => {
        const { ca, leaf } = await stored();
        leavesByCa.set(ca, (leavesByCa.get(ca) ?? new Set()).add(leaf.serialNumber));
        const { items } = await get(`${CONFIGURATIONS} -l app.kubernetes.io/instance=${RELEASE}`);
        const bundles = items.flatMap(({ webhooks }) => webhooks.map((entry) => atob(entry.clientConfig.caBundle)));
        return (
          [...leavesByCa.values()].some((leaves) => leaves.size > 1) &&
          bundles.every((bundle) => !bundle.includes(first.ca.trim())) &&
          Date.now() > Date.parse(first.leaf.validTo)
        );
      });
      expect(identities(await replicas())).toEqual(before);
      await upgrade(second()).then(settled);
    }),
  );
});

describe('an upgrade with a bad config', () => {
  const isBad = ({ metadata }) => metadata.annotations['patchbay.k8s/config'].includes('1 core');

  step("stalls while the old replicas serve, and the pod's log names the mistake", () =>
    expectUndisturbed([2], async () => {
      await expect(upgrade(second('3', '1 core'), 15)).rejects.toThrow('UPGRADE FAILED');
      const log = await patiently('the log', async () =>
        kubectl(`logs -n ${RELEASE} ${(await replicas()).find(isBad).metadata.name}`),
      );
      expect(log).toMatch(/patchbay\.yaml:\d+.*requests\.cpu.*1 core.* is not a quantity/);
      expect((await replicas()).filter(isReady).map(isBad)).toEqual([false, false]);
    }),
  );

  step('the old replicas come back with their own config if deleted', async () => {
    await deletePods((await replicas()).filter(isReady));
    await patiently('two ready replicas', async () => (await replicas()).filter(isReady).length === 2);
    // With both gone at once, the Service was empty for a while.
    expect(mutationsOf(await patiently('a pod', () => create(ENFORCED, unscheduled)))).toBe('agent, 10m, 2');
  });

  step('helm rollback works', async () => {
    await expectUndisturbed([2], () => helm(`rollback ${RELEASE} --wait --timeout=${PATIENCE}s`).then(settled));
    expect((await replicas()).map(isBad)).toEqual([false, false]);
  });
});

describe('four replicas, and two configs that each deny the pods of the other', () => {
  const app = { ...unscheduled, spec: pod({ schedulerName: 'none' }).spec };
  const imageOf = (version) => `registry.example/agent:${version}`;
  const release = (version, further = [{ mutator: 'images', options: { allowed: ['registry.example'] } }]) => ({
    replicaCount: 4,
    config: {
      steps: [
        { mutator: 'sidecar', options: { required: true, containers: [{ name: 'agent', image: imageOf(version) }] } },
        { mutator: 'node-selector', options: { default: { pool: version } } },
        ...further,
      ],
    },
  });
  const versionsOf = ({ spec }) => `${spec.initContainers[0].image}, ${spec.nodeSelector.pool}`;
  const whole = (version) => `${imageOf(version)}, ${version}`;
  const mutatedAs = (version) =>
    pod({
      ...app.spec,
      initContainers: [{ name: 'agent', image: imageOf(version), restartPolicy: 'Always' }],
      nodeSelector: { pool: version },
    });

  async function expectNoFailure(versions, action) {
    const { created, refused } = await whileCreating(ENFORCED, app, action, { connections: 6, pauseMs: 100 });
    report(created, refused);
    expect(refused.slice(0, 3)).toEqual([]);
    expect([...new Set(created.map(versionsOf))].sort()).toEqual(versions.map(whole));
  }

  /** What each ready replica says of the other ReplicaSets, such as `counting 1`. */
  async function otherReplicaSets() {
    const ask = async ({ metadata }) => {
      const metrics = await kubectl(`get --raw /api/v1/namespaces/${RELEASE}/pods/${metadata.name}:9090/proxy/metrics`);
      const series = [...metrics.matchAll(/^patchbay_other_replica_sets\{config="(\w+)"\} ([1-9]\d*)$/gm)];
      return series.map(([, config, count]) => `${config} ${count}`).join() || 'none';
    };
    return [...new Set(await Promise.all((await replicas()).filter(isReady).map(ask)))].join(' | ');
  }
  const until = (state) => patiently(`every replica to say ${state}`, async () => (await otherReplicaSets()) === state);

  async function rollOut(command) {
    await command;
    await settled();
    await until('none');
  }

  step('start with the first', () => rollOut(upgrade(release('v1'))));

  step('no creation fails through an upgrade, after which the old config no longer counts', async () => {
    await expectNoFailure(['v1', 'v2'], () => rollOut(upgrade(release('v2'))));
    await expect(dryRun(mutatedAs('v1'))).rejects.toThrow('conflicts with "pool=v2"');
  });

  step('no creation fails through a rollback, after which the new config no longer counts', async () => {
    await expectNoFailure(['v1', 'v2'], () => rollOut(helm(`rollback ${RELEASE} --wait --timeout=${PATIENCE}s`)));
    await expect(dryRun(mutatedAs('v2'))).rejects.toThrow('conflicts with "pool=v1"');
  });

  const broken = {
    'a config that does not load': release('v2', [{ mutator: 'resources', options: { requests: { cpu: '1 core' } } }]),
    'a config whose module does not load': {
      ...release('v2', [{ mutator: './broken.js' }]),
      extraRules: [podCreation],
      modules: { 'broken.js': 'export default {' },
    },
  };
  for (const [name, values] of Object.entries(broken)) {
    step(`${name} stalls the rollout, and loosens nothing`, async () => {
      await expectNoFailure(['v1'], async () => {
        await expect(upgrade(values, 10)).rejects.toThrow('UPGRADE FAILED');
        await patiently('the new ReplicaSet to be known', async () => /^ignored \d$/.test(await otherReplicaSets()));
      });
      expect((await replicas()).filter(isReady)).toHaveLength(4);
      await expect(dryRun(mutatedAs('v2'))).rejects.toThrow('conflicts with "pool=v1"');
      const foreign = pod({ containers: [{ name: 'app', image: 'elsewhere.example/app:1' }] });
      await expect(dryRun(foreign)).rejects.toThrow('step images');
    });
  }

  step('go back to two replicas', () => upgrade(second()).then(settled));
});

describe('with every replica down', () => {
  const scale = (count) => kubectl(`scale -n ${RELEASE} deployment/${RELEASE} --replicas=${count}`);

  beforeAll(async () => {
    await create(ENFORCED, pod(unscheduled.spec, { name: 'held', finalizers: ['example.com/hold'] }));
    await scale(0);
    await patiently('no replica', async () => (await replicas()).length === 0);
  }, TIMEOUT);

  step('enforcing namespaces refuse new pods, and others take them', async () => {
    await expect(create(ENFORCED, unscheduled)).rejects.toThrow('failed calling webhook "mutate.patchbay.k8s"');
    expect((await create(OTHER, unscheduled)).spec.initContainers).toBeUndefined();
  });

  step('a finalizer can be removed, although an image cannot be changed', async () => {
    await expect(kubectl(`set image -n ${ENFORCED} pod/held app=other`)).rejects.toThrow('failed calling webhook');
    await kubectl(`delete pod held -n ${ENFORCED} --wait=false`);
    await kubectl(`patch pod held -n ${ENFORCED} --type=merge -p {"metadata":{"finalizers":null}}`);
    await expect(get(`pod held -n ${ENFORCED}`)).rejects.toThrow('NotFound');
  });

  step('a node can be drained', async () => {
    const [{ metadata, spec }] = (await get(`pods -n ${ENFORCED} -l app=shop`)).items;
    await kubectl(`label pod ${metadata.name} -n ${ENFORCED} drained-by=${RELEASE}`);
    try {
      await kubectl(`drain ${spec.nodeName} --pod-selector=drained-by=${RELEASE} --timeout=${PATIENCE}s`);
    } finally {
      await kubectl(`uncordon ${spec.nodeName}`);
    }
    await expect(get(`pod ${metadata.name} -n ${ENFORCED}`)).rejects.toThrow('NotFound');
  });

  step('the break-glass command lets pods in', async () => {
    await kubectl(`delete ${CONFIGURATIONS} ${RELEASE}`);
    expect((await patiently('a pod', () => create(ENFORCED, unscheduled))).spec.initContainers).toBeUndefined();
  });

  step("helm upgrade restores the webhooks, and Patchbay's own pods start behind them", async () => {
    await upgrade({ ...second(), replicaCount: 0 });
    await expect(create(ENFORCED, unscheduled)).rejects.toThrow('failed calling webhook');
    await scale(2).then(settled);
    expect(mutationsOf(await patiently('a pod', () => create(ENFORCED, unscheduled)))).toBe('agent, 10m, 2');
  });
});

step('helm uninstall leaves nothing', async () => {
  await helm(`uninstall ${RELEASE} --wait`);
  await patiently('the replicas to go', async () => (await replicas()).length === 0);
  const kinds = 'all,secrets,configmaps,serviceaccounts,roles,rolebindings,poddisruptionbudgets,endpointslices';
  const inside = await kubectl(`get ${kinds} -n ${RELEASE} -o name`);
  expect(inside.trim().split('\n')).toEqual(['configmap/kube-root-ca.crt', 'serviceaccount/default']);
  expect(await kubectl(`get ${CONFIGURATIONS},clusterroles,clusterrolebindings -o name`)).not.toContain(RELEASE);
  expect((await create(ENFORCED, unscheduled)).spec.initContainers).toBeUndefined();
});

const KINDS = ['namespaceconfigs.patchbay.k8s', 'stepexceptions.patchbay.k8s'];
const tenancy = { tenants: { mutators: ['labels'], users: ['*'] }, exceptions: { namespace: OTHER } };
const deleteDefinitions = () => kubectl(`delete crd ${KINDS.join(' ')} --ignore-not-found`);

describe("from the last release's chart, with tenants and with steps that need new rights and rules", () => {
  const env = ['OWN', 'OTHER'].map((name) => ({ name, value: 'platform' }));
  const steps = [
    { mutator: 'sidecar', name: 'variables', options: { env } },
    { mutator: 'labels', name: 'team', options: { labels: { team: 'shop' }, overwrite: true } },
    { mutator: 'node-selector', options: { default: { 'kubernetes.io/os': 'linux' } } },
    { mutator: 'require', options: { that: '${{ !has(object.spec.hostname) }}', message: 'no hostname, please' } },
  ];
  const values = (revision) => ({ config: { steps: [...stepsWith(revision), ...steps], ...tenancy } });
  const app = { ...unscheduled.spec.containers[0], envFrom: [{ configMapRef: { name: 'settings' } }] };
  const reading = pod({ ...unscheduled.spec, containers: [app] }, { ...unscheduled.metadata, labels: { team: 'own' } });

  const tenantsLabel = async () => (await dryRun(reading)).metadata.labels.tenant;

  const folder = scratchFolder();
  afterAll(() => folder.remove());
  afterAll(deleteDefinitions, TIMEOUT);

  step('no creation fails through the upgrade, after which the reads work, nor through a rollback', async () => {
    await installReleased(values('1'));
    await kubectl(`label namespace ${ENFORCED} patchbay.k8s/mode=enforce --overwrite`);
    await create(ENFORCED, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'settings' },
      data: { OWN: 'app' },
    });
    await create(ENFORCED, namespaceConfig('own', labelling({ tenant: 'yes' })));
    await patiently("the tenant's label", tenantsLabel);

    // The changelog's first step: the new release's commands, on the installed config.
    const installed = folder.write('patchbay.json', { ...configDocument([]), ...values('1').config });
    expect(await patchbay(['check', '-c', installed, '--kube-version=1.34'])).toMatchObject({ status: 0 });
    const scan = await patchbay([
      'scan',
      '-A',
      '-c',
      installed,
      '-o',
      'json',
      '--kubeconfig',
      PATCHBAY_CLUSTER_KUBECONFIG,
    ]);
    expect(JSON.parse(scan.stdout)).toMatchObject({ unread: [] });

    await expectUndisturbed([1, 2], () => upgrade(values('2')).then(settled), reading);
    expect((await dryRun(reading)).spec.containers[0].env).toEqual([env[1]]);
    expect(await kubectl(`logs -n ${RELEASE} deployment/${RELEASE}`)).not.toContain('rights are missing');
    expect(await tenantsLabel()).toBe('yes');

    const rollBack = () => helm(`rollback ${RELEASE} --wait --timeout=${PATIENCE}s`).then(settled);
    await expectUndisturbed([1, 2], rollBack, reading);
    expect(await tenantsLabel()).toBe('yes');
    await helm(`uninstall ${RELEASE} --wait`);
  });
});

describe("from the last release's chart to one with tenants and exceptions", () => {
  const plain = { ...FIRST, replicaCount: 1 };
  const shared = { ...plain, config: { ...plain.config, ...tenancy } };
  const spared = pod(unscheduled.spec, { labels: { app: 'debug' } });
  let written;

  const stored = async () =>
    (await get(`${KINDS.join()} -A`)).items.map(({ metadata, spec }) => ({ uid: metadata.uid, spec }));
  const effects = async () => {
    const { metadata, spec } = await dryRun(spared);
    return { tenant: metadata.labels.tenant, agent: !!spec.initContainers };
  };
  const untilEffects = (wanted) =>
    patiently(JSON.stringify(wanted), async () => (expect(await effects()).toEqual(wanted), true));

  afterAll(deleteDefinitions, TIMEOUT);

  step('the upgrade brings both kinds, and they take effect', async () => {
    await installReleased(plain);
    await kubectl(`label namespace ${ENFORCED} patchbay.k8s/mode=enforce --overwrite`);
    await untilEffects({ tenant: undefined, agent: true });
    expect(await kubectl('get crd -o name')).not.toContain('patchbay.k8s');
    await expectUndisturbed([1], () => upgrade(shared).then(settled));

    const match = { namespaces: [ENFORCED], objectSelector: { matchLabels: spared.metadata.labels } };
    await create(ENFORCED, namespaceConfig('own', labelling({ tenant: 'yes' })));
    await create(OTHER, stepException('incident', { steps: ['sidecar'], match }));
    await kubectl(`wait ${KINDS.join()} --all -A --for=condition=Ready --timeout=${PATIENCE}s`);
    await untilEffects({ tenant: 'yes', agent: false });
    await expect(create(ENFORCED, namespaceConfig('bad', [{ mutator: 'lables' }]))).rejects.toThrow('did you mean');
    written = await stored();
    expect(written).toHaveLength(2);
  });

  step('a rollback ends their effect, and keeps them', async () => {
    await expectUndisturbed([1], () => helm(`rollback ${RELEASE} --wait --timeout=${PATIENCE}s`).then(settled));
    await untilEffects({ tenant: undefined, agent: true });
    expect(await stored()).toEqual(written);
  });

  step('a new install adopts them, and an uninstall keeps them', async () => {
    await helm(`uninstall ${RELEASE} --wait`);
    await upgrade(shared);
    await untilEffects({ tenant: 'yes', agent: false });
    await helm(`uninstall ${RELEASE} --wait`);
    expect(await stored()).toEqual(written);
    expect(await kubectl('get clusterroles -o name')).not.toContain(RELEASE);
  });
});

describe("a new install with the default config and the user's own Secret", () => {
  let certificates;

  step('serves the API server, and passes helm test', async () => {
    const validity = { issuedAt: Date.now(), expiresAt: Date.now() + 86_400_000 };
    const ca = await issueAuthority(validity);
    const { cert, key } = await issueLeaf([`${RELEASE}.${RELEASE}.svc`], validity, ca);
    const stringData = { 'tls.crt': cert, 'tls.key': key };
    await create(RELEASE, { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'own' }, stringData });
    certificates = { source: 'secret', secretName: 'own', caBundle: ca.cert };
    await kubectl(`label namespace ${ENFORCED} team=shop patchbay.k8s/mode=enforce --overwrite`);

    await upgrade({ certificates, replicaCount: 1 });
    expect((await patiently('a pod', () => create(ENFORCED, unscheduled))).metadata.labels).toEqual({ team: 'shop' });
    expect(await helm(`test ${RELEASE}`)).toMatch(/Phase:\s+Succeeded/);
  });

  step('with clientCa, refuses an API server that has no certificate from it', async () => {
    await upgrade({ certificates: { ...certificates, clientCa: certificates.caBundle }, replicaCount: 1 });
    await patiently('the old replica to go', async () => (await replicas()).length === 1);
    // The API server sees either a TLS alert or the closed connection, so only the log has the cause for sure.
    await expect(create(ENFORCED, unscheduled)).rejects.toThrow('failed calling webhook');
    const log = () => kubectl(`logs -n ${RELEASE} deployment/${RELEASE}`);
    await patiently('the cause', async () => (await log()).includes('PEER_DID_NOT_RETURN_A_CERTIFICATE'));
    expect(await helm(`test ${RELEASE}`)).toMatch(/Phase:\s+Succeeded/);
  });
});
