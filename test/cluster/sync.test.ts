// The manual's CA bundle example through the chart: sync's own pod copies what the webhook mounts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../support/processes.ts';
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

const NAMESPACE = `${RELEASE}-sync`;
const TIMEOUT = 2 * PATIENCE * 1000;
const { steps, objects } = parse(readFileSync(join(ROOT, 'examples/ca-bundle-and-proxy.yaml'), 'utf8'));
const { namespace: SOURCE, name: BUNDLE } = objects[0].copy;

const publish = (text) =>
  kubectl(`apply -n ${SOURCE} -f -`, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: BUNDLE },
    data: { 'ca-bundle.crt': text },
  });

const madeNamespaces = [];
beforeAll(async () => {
  await createNamespaces([SOURCE, NAMESPACE], madeNamespaces);
  await publish('first');
  await upgrade({ replicaCount: 1, config: { steps, objects }, sync: { enabled: true } });
}, TIMEOUT);

afterAll(() => uninstall(madeNamespaces), TIMEOUT);

test(
  'a pod of a namespace that has just opted in reads the bundle, and the copy follows its source',
  async () => {
    await kubectl(`label namespace ${NAMESPACE} patchbay.k8s/mode=enforce`);
    await patiently('the first mutation', async () =>
      (await kubectl(`create -n ${NAMESPACE} --dry-run=server -f - -o json`, pod())).includes('SSL_CERT_FILE'),
    );
    const command = ['sh', '-c', 'cat "$SSL_CERT_FILE"'];
    const containers = [{ name: 'app', image: IMAGE, imagePullPolicy: 'IfNotPresent', command }];
    await create(NAMESPACE, pod({ restartPolicy: 'Never', containers }));
    await patiently('the pod to end', async () => (await get(`pod app -n ${NAMESPACE}`)).status.phase === 'Succeeded');
    expect(await kubectl(`logs app -n ${NAMESPACE}`)).toBe('first');

    await publish('second');
    const copied = async () => (await get(`configmap ${BUNDLE} -n ${NAMESPACE}`)).data['ca-bundle.crt'];
    await patiently('the new bundle', async () => (await copied()) === 'second');
    const { items } = await get(`pods -n ${RELEASE} -l app.kubernetes.io/component=sync`);
    expect(items.map(({ status }) => status.containerStatuses[0])).toMatchObject([{ ready: true, restartCount: 0 }]);
  },
  TIMEOUT,
);
