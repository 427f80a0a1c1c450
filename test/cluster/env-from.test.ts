// What a running container sees of a variable that both its `envFrom` and a step give it.
import { pod } from '../support/requests.ts';
import {
  create,
  createNamespaces,
  get,
  IMAGE,
  kubectl,
  PATIENCE,
  patiently,
  RELEASE,
  uninstall,
  upgrade,
} from './cluster.ts';

const NAMESPACE = `${RELEASE}-env-from`;
const TIMEOUT = 2 * PATIENCE * 1000;

const STEPS = [
  {
    mutator: 'sidecar',
    options: {
      env: [{ name: 'NO_PROXY', value: '.svc' }],
      appendEnv: [{ name: 'JAVA_TOOL_OPTIONS', value: '-x' }],
    },
  },
  {
    mutator: 'patch',
    options: { defaults: { spec: { containers: [{ name: '*', env: [{ name: 'TZ', value: 'UTC' }] }] } } },
  },
];

const madeNamespaces = [];
beforeAll(async () => {
  await createNamespaces([NAMESPACE], madeNamespaces);
  await upgrade({ replicaCount: 1, config: { steps: STEPS } });
  await kubectl(`label namespace ${NAMESPACE} patchbay.k8s/mode=enforce`);
  await patiently('the first mutation', async () => {
    const { spec } = JSON.parse(await kubectl(`create -n ${NAMESPACE} --dry-run=server -f - -o json`, pod()));
    return spec.containers[0].env;
  });
}, TIMEOUT);

afterAll(() => uninstall(madeNamespaces), TIMEOUT);

test(
  "the app's own value wins, and is appended to",
  async () => {
    const maps = {
      whole: { NO_PROXY: 'db', JAVA_TOOL_OPTIONS: '-Xmx2g', TZ: 'CET' },
      short: { TOOL_OPTIONS: '-Xmx1g' },
    };
    for (const [name, data] of Object.entries(maps))
      await create(NAMESPACE, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
    const sources = {
      whole: { configMapRef: { name: 'whole' } },
      prefixed: { prefix: 'JAVA_', configMapRef: { name: 'short', optional: true } },
      absent: { configMapRef: { name: 'none', optional: true } },
    };
    const containers = Object.entries(sources).map(([name, source]) => ({
      name,
      image: IMAGE,
      imagePullPolicy: 'IfNotPresent',
      command: ['sh', '-c', 'printf %s "$NO_PROXY|$JAVA_TOOL_OPTIONS|$TZ"'],
      envFrom: [source],
    }));
    await create(NAMESPACE, pod({ restartPolicy: 'Never', containers }));
    await patiently('the pod to end', async () => (await get(`pod app -n ${NAMESPACE}`)).status.phase === 'Succeeded');
    const outputs = await Promise.all(containers.map(({ name }) => kubectl(`logs app -n ${NAMESPACE} -c ${name}`)));
    expect(outputs).toEqual(['db|-Xmx2g -x|CET', '.svc|-Xmx1g -x|UTC', '.svc|-x|UTC']);
  },
  TIMEOUT,
);
