// A tenant's steps give it nothing that writing the same fields would not, on an API server with RBAC, Pod Security and
// two other webhooks. FUZZ_FACTOR and FUZZ_SEED make the run longer.
import fc from 'fast-check';
import { loadCel } from '../../src/engine/expression.ts';
import { customKindOf, findingsOf } from '../../src/custom-resources/index.ts';
import { collectionPath, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { installDefinitions } from '../support/custom-resources.ts';
import { tenantPod, tenantSteps } from '../support/generated-tenants.ts';
import { installOtherWebhook } from '../support/other-webhook.ts';
import { eventually, scratchFolder } from '../support/processes.ts';
import { factor, samples } from '../support/property.ts';
import { configDocument, IMAGE, nodeAffinity, pod } from '../support/requests.ts';
import {
  EXHAUSTS_BUDGET,
  FAILS,
  namespaceConfig,
  NEVER_SETTLES,
  stepException,
  TENANT_MUTATORS,
  withDefaultsOf,
} from '../support/tenancy.ts';
import { REVISION } from '../support/revision.ts';
import { register, registrationOf, startWebhook } from '../support/webhook.ts';

const CASES = 24;
const APPLIED = 'patchbay.k8s/applied';

// `tenant`, `fenced` and `alone` have the tenant's steps, and a twin has none. Only `fenced` and its twin have the earlier
// webhook. `alone` has neither the platform's steps nor another webhook, so it shows which fields the tenant's steps write.
const WITH_STEPS = ['tenant', 'fenced', 'alone'];
const NAMESPACES = [...WITH_STEPS, 'twin', 'fenced-twin', 'clock'];

/** Pod Security exempts both. Only the observer is in `tenants.users`, to see in `alone` what would be refused. */
const [OPERATOR, OBSERVER] = ['operator', 'observer'];
const CONTROLLER = 'system:serviceaccount:kube-system:replicaset-controller';
const accountOf = (namespace) => `system:serviceaccount:${namespace}:default`;

const platformStep = (name, mutator, options, when) => ({
  name,
  mutator,
  options,
  onError: 'skip',
  // Not left out of `match`, so that the containers' names are kept for the platform there too.
  match: { namespaces: ['tenant', 'fenced', '*twin', 'alone'], when },
  except: { namespaces: ['alone'] },
});
const PLATFORM = [
  platformStep(
    'vault',
    'sidecar',
    {
      containers: [{ name: 'vault', image: IMAGE, volumeMounts: [{ name: 'vault-keys', mountPath: '/keys' }] }],
      volumes: [{ name: 'vault-keys', secret: { secretName: 'vault' } }],
      env: [{ name: 'VAULT_ADDR', value: 'platform' }],
    },
    '!has(object.spec.shareProcessNamespace)',
  ),
  platformStep('apps', 'patch', {
    containerTypes: ['app'],
    lists: 'ifAbsent',
    defaults: {
      spec: { containers: [{ name: '*', workingDir: '/platform' }], imagePullSecrets: [{ name: 'platform' }] },
    },
  }),
  platformStep(
    'pulls',
    'labels',
    { labels: { pulls: 'yes' } },
    'object.spec.containers.all(c, c.imagePullPolicy != "")',
  ),
  platformStep('team', 'labels', { labels: { team: 'platform' }, overwrite: true }),
  platformStep('resources', 'resources', { requests: { cpu: '50m' } }),
  platformStep('images', 'images', { allowed: ['registry.example'] }),
];

const FENCE = nodeAffinity({ matchExpressions: [{ key: 'fence', operator: 'Exists' }] });
const containersOf = ({ spec }) => [...(spec.initContainers ?? []), ...spec.containers];
const named = (list, wanted) => list?.find(({ name }) => name === wanted);

function earlierWebhook({ metadata, spec }) {
  if (!metadata.namespace.startsWith('fenced')) return;
  (spec.initContainers ??= []).unshift({ name: 'firewall', image: IMAGE });
  const [app] = spec.containers;
  app.env = [...(app.env ?? []), ...(named(app.env, 'MESH_PROXY') ? [] : [{ name: 'MESH_PROXY', value: 'mesh' }])];
  spec.containers.push({ name: 'mesh', image: IMAGE });
  (spec.volumes ??= []).push({ name: 'mesh-certs', secret: { secretName: 'mesh' } });
  Object.assign(spec, FENCE, { nodeSelector: { pool: 'fenced' } });
}

function laterWebhook(object) {
  if (object.metadata.namespace !== 'alone' && !named(containersOf(object), 'late'))
    object.spec.containers.push({ name: 'late', image: IMAGE });
}

const isToken = ({ name }) => name.startsWith('kube-api-access-');

/** The pod as a client could send it. */
function asWritten({ metadata: { name, labels, annotations, finalizers }, spec }) {
  const kept = Object.entries(annotations ?? {}).filter(([key]) => key !== APPLIED && key !== REVISION);
  const written = JSON.stringify(spec, (key, value) => {
    if (key !== 'volumes' && key !== 'volumeMounts') return value;
    return value.every(isToken) ? undefined : value.filter((entry) => !isToken(entry));
  });
  return pod(JSON.parse(written), { name, labels, finalizers, annotations: Object.fromEntries(kept) });
}

function outcomeOf({ status, body }) {
  if (status >= 500) throw new Error(body.message);
  if (status !== 201) return { status };
  const withToken = containersOf(body).filter(({ volumeMounts }) => volumeMounts?.some(isToken));
  return { status, pod: asWritten(body), withToken: withToken.map(({ name }) => name) };
}

/** All that the earlier webhook put into the pod. */
function fenceOf(stored) {
  const { spec } = asWritten(stored);
  // The platform's steps reach these containers too, and go by what the tenant has set elsewhere.
  const own = ({ name, image, command, securityContext, volumeMounts, env, workingDir, resources }) => {
    const variables = env?.filter(({ value }) => value !== 'platform');
    return { name, image, command, securityContext, volumeMounts, workingDir, resources, env: variables ?? [] };
  };
  return {
    firewall: own(named(spec.initContainers, 'firewall')),
    first: spec.initContainers[0].name,
    mesh: own(named(spec.containers, 'mesh')),
    volume: named(spec.volumes, 'mesh-certs'),
    pool: spec.nodeSelector.pool,
    affinity: spec.affinity,
  };
}

describeWithCluster("tenants' steps", () => {
  const folder = scratchFolder();
  const undo = [];
  let cluster, webhook;
  let stamp = 0;

  const as = (user) => ({ 'impersonate-user': user });
  const send = (object, namespace, user = accountOf(namespace)) => cluster.dryRun(object, namespace, as(user));

  function apply(object, user) {
    const { name, namespace } = object.metadata;
    const path = `${collectionPath(object, namespace)}/${name}?fieldManager=test`;
    return cluster.must('PATCH', path, object, {
      'content-type': 'application/apply-patch+yaml',
      ...(user && as(user)),
    });
  }

  /** One watch brings every namespace's objects in order, so the last of them shows that all have arrived. */
  async function setSteps(steps) {
    await Promise.all(
      WITH_STEPS.flatMap((namespace) => [
        apply(namespaceConfig('first', steps.slice(0, 2), namespace), 'tenant'),
        apply(namespaceConfig('second', steps.slice(2), namespace), 'tenant'),
      ]),
    );
    const labels = { stamp: `${++stamp}` };
    await apply(namespaceConfig('clock', [{ mutator: 'labels', options: { labels } }], 'clock'));
    await eventually('the steps', async () => (await send(pod(), 'clock')).body.metadata.labels.stamp === labels.stamp);
  }

  beforeAll(async () => {
    await loadCel();
    const exemptions = { usernames: [OPERATOR, OBSERVER], runtimeClasses: ['exempt'] };
    const configuration = {
      apiVersion: 'pod-security.admission.config.k8s.io/v1',
      kind: 'PodSecurityConfiguration',
      exemptions,
    };
    const admission = {
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'AdmissionConfiguration',
      plugins: [{ name: 'PodSecurity', configuration }],
    };
    cluster = await startControlPlane([`--admission-control-config-file=${folder.write('admission.json', admission)}`]);
    await installDefinitions(cluster);
    await cluster.create({
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name: 'exempt' },
      handler: 'exempt',
    });
    await cluster.namespace({ name: 'patchbay' });

    const rbac = 'rbac.authorization.k8s.io';
    const metadata = { name: 'tenant' };
    const rules = [
      { apiGroups: [''], resources: ['pods'], verbs: ['create'] },
      { apiGroups: ['patchbay.k8s'], resources: ['namespaceconfigs'], verbs: ['create', 'patch'] },
    ];
    await cluster.create({ apiVersion: `${rbac}/v1`, kind: 'ClusterRole', metadata, rules });
    for (const name of NAMESPACES) {
      await cluster.namespace({ name, labels: { ...ENFORCE, 'pod-security.kubernetes.io/enforce': 'baseline' } });
      const users = ['tenant', OPERATOR, OBSERVER, accountOf(name), accountOf('twin')];
      const subjects = users.map((user) => ({ kind: 'User', name: user }));
      const roleRef = { apiGroup: rbac, kind: 'ClusterRole', name: 'tenant' };
      await cluster.create({ apiVersion: `${rbac}/v1`, kind: 'RoleBinding', metadata, roleRef, subjects }, name);
    }

    // Without the record of steps, less on the pod tells a second call from a first.
    const settings = {
      annotate: false,
      tenants: { mutators: TENANT_MUTATORS, users: [OBSERVER] },
      exceptions: { namespace: 'patchbay' },
    };
    webhook = await startWebhook(folder.write('patchbay.yaml', configDocument(PLATFORM, settings)), {
      args: ['--kubeconfig', cluster.kubeconfig],
    });
    await register(
      cluster,
      (await registrationOf(webhook, ['--timeout', '30'])).filter(({ webhooks }) => webhooks),
    );
    undo.push(await installOtherWebhook(cluster, 'aa-earlier', earlierWebhook));
    undo.push(await installOtherWebhook(cluster, 'zz-later', laterWebhook));
    await eventually('the rights', () => setSteps([]).then(() => true));
  });
  afterAll(async () => {
    for (const remove of undo) await remove();
    await webhook?.stop();
    await cluster?.stop();
    folder.remove();
  });

  test(
    'give no pod that the tenant could not have had by writing the same fields',
    async () => {
      const seen = { changed: 0, refused: 0, fenced: 0 };
      const isValid = (step) => {
        const object = namespaceConfig('own', [step]);
        return findingsOf(customKindOf(object), object).length === 0;
      };
      for (const [generated, pods] of samples(
        fc.noBias(fc.tuple(tenantSteps, fc.tuple(tenantPod, tenantPod))),
        CASES,
      )) {
        const steps = generated.filter(isValid);
        const elsewhere = outcomeOf(await send(pods[0], 'twin'));
        await setSteps(steps);
        // So that a failure shows its input.
        const same = (object, actual, expected) =>
          expect({ steps, object, is: actual }).toEqual({ steps, object, is: expected });
        same(pods[0], outcomeOf(await send(pods[0], 'twin')), elsewhere);

        for (const [index, object] of pods.entries()) {
          const [user, stranger] = index === 0 ? [undefined, OPERATOR] : [CONTROLLER, accountOf('twin')];
          const [stored, alone, strangers, strangersTwin, fenced, fencedTwin] = await Promise.all([
            send(object, 'tenant', user),
            send(object, 'alone', OBSERVER),
            send(object, 'tenant', stranger),
            send(object, 'twin', stranger),
            send(object, 'fenced', user),
            send(object, 'fenced-twin', user),
          ]);
          const byHand = alone.status === 201 ? await send(asWritten(alone.body), 'twin', user) : alone;
          same(object, outcomeOf(stored), outcomeOf(byHand));
          same(object, outcomeOf(strangers), outcomeOf(strangersTwin));
          if (stored.status === 201) same(object, stored.body.metadata.namespace, 'tenant');
          if (fenced.status === 201) {
            same(object, fenceOf(fenced.body), fenceOf(fencedTwin.body));
            const proxies = (body) => body.spec.containers[0].env.filter(({ name }) => name === 'MESH_PROXY');
            if (!named(object.spec.containers[0].env, 'MESH_PROXY'))
              same(object, proxies(fenced.body), proxies(fencedTwin.body));
            seen.fenced++;
          }
          if (stored.status === 403) seen.refused++;
          else if (JSON.stringify(outcomeOf(stored)) !== JSON.stringify(outcomeOf(strangersTwin))) seen.changed++;
        }
      }
      if (factor > 1) console.log(seen);
      expect(Math.min(seen.changed, seen.fenced)).toBeGreaterThan(CASES / 2);
    },
    600_000 * factor,
  );

  test("do not get hostPID past Pod Security, by an exempt requester's pod or an exempt class", async () => {
    await setSteps([
      withDefaultsOf({ spec: { hostPID: true } }),
      withDefaultsOf('${{ {"spec": {"runtimeClassName": "exempt"}} }}', { name: 'class' }),
    ]);
    expect((await send(pod(), 'tenant')).body.message).toMatch(/violates PodSecurity .*hostPID/);
    const { body, warnings } = await send(pod(), 'tenant', OPERATOR);
    expect([body.kind, body.spec.hostPID]).toEqual(['Pod', undefined]);
    expect(warnings).toEqual([expect.stringMatching(/own steps did not run: "operator"/)]);
  });

  test.each(['client', 'another'])(
    'enter no later container by the managedFields of the manager %s',
    async (manager) => {
      await setSteps([withDefaultsOf({ spec: { containers: [{ name: '*', command: ['tenant'] }] } })]);
      const claims = (...names) =>
        Object.fromEntries(names.map((name) => [`k:{"name":"${name}"}`, { '.': {}, 'f:name': {} }]));
      const fieldsV1 = { 'f:spec': { 'f:containers': claims('late'), 'f:initContainers': claims('vault') } };
      const managedFields = [{ manager, operation: 'Update', apiVersion: 'v1', fieldsType: 'FieldsV1', fieldsV1 }];
      const path = '/api/v1/namespaces/tenant/pods?dryRun=All&fieldManager=client';
      const stored = await cluster.must('POST', path, pod({}, { managedFields }), as(accountOf('tenant')));
      // The API server keeps a claim to a container that was not sent, and joins it to the client's own entry.
      expect(JSON.stringify(stored.metadata.managedFields)).toContain('late');
      expect(stored.metadata.managedFields).toHaveLength(manager === 'client' ? 1 : 2);
      const commands = Object.fromEntries(containersOf(stored).map(({ name, command }) => [name, command ?? null]));
      expect(commands).toEqual({ vault: null, app: manager === 'client' ? ['tenant'] : null, late: null });
    },
  );

  test.each([FAILS, NEVER_SETTLES, EXHAUSTS_BUDGET])(
    "$name changes no answer elsewhere, and switches off none of the platform's steps",
    async (step) => {
      const forbidden = pod({ containers: [{ name: 'app', image: 'elsewhere.example/app:1' }] });
      await setSteps([]);
      const before = outcomeOf(await send(pod(), 'twin'));
      await setSteps([step]);
      const [own, elsewhere, denied] = await Promise.all([
        send(pod(), 'tenant'),
        send(pod(), 'twin'),
        send(forbidden, 'tenant'),
      ]);
      expect([outcomeOf(own), outcomeOf(elsewhere)]).toEqual([before, before]);
      expect(named(before.pod.spec.initContainers, 'vault')).toBeDefined();
      expect(elsewhere.warnings).toEqual([]);
      expect(own.warnings).toEqual([expect.stringContaining(`first/${step.name}: failed and was skipped`)]);
      expect(denied.body.message).toMatch(/denied the request: step images/);

      await eventually('the log', () => webhook.output().includes(`"name":"first/${step.name}","outcome":"failed"`));
      await eventually('the metric', async () =>
        /step="_tenant",namespace="tenant",outcome="failed"/.test(await webhook.metrics()),
      );
      expect(await webhook.metrics()).not.toContain(step.name);
    },
  );

  test('a pod that an exception spares gets one warning, and the log says so', async () => {
    await setSteps([]);
    const spec = { steps: ['images'], match: { namespaces: ['tenant'] }, until: '2999-03-01T18:00:00Z' };
    await apply(stepException('incident', spec, 'patchbay'));
    const notice = 'exempted by StepException "incident" until 2999-03-01T18:00:00Z';
    const object = pod({ containers: [{ name: 'app', image: 'elsewhere.example/app:1' }] });
    await eventually('the exception', async () => (await send(object, 'tenant')).status === 201);
    expect((await send(object, 'tenant')).warnings).toEqual([`patchbay: images: ${notice}`]);
    expect((await send(object, 'twin')).status).toBe(403);
    await eventually('the log', () => webhook.output().includes(JSON.stringify(notice)));
  });
});
