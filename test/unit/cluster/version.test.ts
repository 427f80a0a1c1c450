// Vendors' answers and failures, which the tests' own API servers do not give.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { KubeConfig } from '@kubernetes/client-node';
import { ApiClient } from '../../../src/cluster/client.ts';
import { askVersion, ClusterVersion } from '../../../src/cluster/version.ts';

let answer;
let requests = 0;
let client;
const server = createServer((_, response) => {
  requests++;
  response.writeHead(answer.code ?? 200).end(JSON.stringify(answer));
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const kubeConfig = new KubeConfig();
  const cluster = { name: 'test', server: `http://127.0.0.1:${server.address().port}`, skipTLSVerify: true };
  kubeConfig.loadFromClusterAndUser(cluster, { name: 'test' });
  client = new ApiClient(kubeConfig);
});
afterAll(() => {
  client.close();
  server.close().closeAllConnections();
});

test.each([
  { major: '1', minor: '33+', gitVersion: 'v1.33.4-eks-3abbec1' },
  { major: '', minor: '', gitVersion: 'v1.33.1-gke.1386000' },
  { major: '1', minor: '34', emulationMajor: '1', emulationMinor: '33', gitVersion: 'v1.34.3' },
  { major: '1', minor: '33', emulationMajor: '', emulationMinor: '', gitVersion: 'v0.0.0-master' },
])('%j is 1.33', async (info) => {
  answer = info;
  expect(await askVersion(client)).toBe('1.33');
});

test.each([{ code: 403, message: 'forbidden' }, { gitVersion: 'unknown' }])(
  '%j holds up readiness only while nothing else is answered either',
  async (failure) => {
    [answer, requests] = [failure, 0];
    const [warnings, versions] = [[], []];
    let isReachable = false;
    const log = { warn: (_, line) => warnings.push(line) };
    const version = new ClusterVersion(
      client,
      log,
      () => isReachable,
      (told) => versions.push(told),
    );
    await version.reconcile();
    expect([version.notReadyReason(), warnings]).toEqual(['waiting for the API server', []]);
    isReachable = true;
    await version.reconcile();
    expect([version.notReadyReason(), requests]).toEqual([undefined, 2]);
    expect([versions, warnings]).toEqual([[], ["cannot read the API server's version; still trying"]]);
  },
);
