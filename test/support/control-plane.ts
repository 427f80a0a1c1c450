// A real etcd and kube-apiserver on loopback.
import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_KUBE_VERSION, isAtLeast } from '../../src/kube/version.ts';
import { connectTo } from './cluster-client.ts';
import { restoreSnapshot, takeSnapshot } from './control-plane-reset.ts';
import { exchange } from './http.ts';
import { binary, eventually, freePort, scratchFolder, start } from './processes.ts';

export { collectionPath } from './cluster-client.ts';

export const ENFORCE = { 'patchbay.k8s/mode': 'enforce' };
export const AUDIT = { 'patchbay.k8s/mode': 'audit' };

/** Flags for an API server that has its alpha and beta features on. */
export const EVERY_FEATURE = ['--feature-gates=AllAlpha=true,AllBeta=true', '--runtime-config=api/all=true'];
/** The minor version of the API server that this run of the tests starts. */
export const KUBE_VERSION = process.env.PATCHBAY_KUBE_VERSION ?? DEFAULT_KUBE_VERSION;
export const serverIsAtLeast = (version) => isAtLeast(KUBE_VERSION, version);
/** `test`, or a skip on an API server that lacks what it is about. */
export const testFrom = (version) => (serverIsAtLeast(version) ? test : test.skip);

/** `describe`, or a skip where the programs are missing. The global set-up has then said so, and failed under CI. */
export function describeWithCluster(name, body, programs = ['etcd', 'kube-apiserver', 'kubectl']) {
  (programs.every(binary) ? describe : describe.skip)(name, body);
}

/** From environment.js: those that this jest worker's earlier test files are done with. Undefined outside jest. */
const { idleControlPlanes } = globalThis;

async function startProcesses(flags) {
  const folder = scratchFolder();
  const [etcdUrl, peerUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = folder.write('sa.key', privateKey.export({ type: 'sec1', format: 'pem' }));
  const caFile = join(folder.path, 'apiserver.crt');

  const asFlags = (settings) => Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const etcd = start(
    binary('etcd'),
    asFlags({
      'data-dir': join(folder.path, 'etcd'),
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
      'listen-peer-urls': peerUrl,
    }),
  );
  const serverFlags = asFlags({
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'cert-dir': folder.path,
    'token-auth-file': folder.write('tokens.csv', `${token},admin,1,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-key-file': signingKey,
    'service-account-signing-key-file': signingKey,
    'service-account-issuer': 'https://kubernetes.default.svc',
    // On loopback, so that a local process can listen on a Service's address.
    'service-cluster-ip-range': '127.96.0.0/16',
    'allow-privileged': true,
  });

  // In tests, the API server collects garbage less often, which saves CPU. Benchmarks measure it as it is deployed.
  const env = idleControlPlanes ? { GOGC: '400' } : {};
  let apiServer;

  async function startApiServer(further = []) {
    apiServer = start(binary('kube-apiserver'), [...serverFlags, ...flags, ...further], { env });
    const headers = { authorization: `Bearer ${token}` };
    const isReady = async () => (await exchange(`${url}/readyz`, { ca: readFileSync(caFile), headers })).status === 200;
    await eventually('the API server', () => !apiServer.running() || isReady(), 150);
    if (!apiServer.running()) throw new Error(`kube-apiserver ended:\n${apiServer.output().slice(-2000)}`);
  }

  async function stop() {
    await Promise.all([apiServer.stop(), etcd.stop()]);
    folder.remove();
  }

  try {
    await startApiServer();
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    server: { url, caFile, token },
    etcdUrl,
    folder: folder.path,
    children: [etcd.child, apiServer.child],
    startApiServer,
    killApiServer: () => apiServer.stop(),
    stop,
  };
}

/**
 * Lets this process end while the control plane runs, and has a shell stop the control plane then. The shell waits for
 * its input to close, which also happens if this process is killed. Gives a function that closes the input early.
 */
function stopWithThisProcess({ children, folder }) {
  const script = 'trap "" INT TERM HUP; read -r _; kill -KILL $1; rm -rf "$2"';
  const pids = children.map(({ pid }) => pid).join(' ');
  const shell = spawn('sh', ['-c', script, 'sh', pids, folder], { stdio: ['pipe', 'ignore', 'ignore'] });
  for (const child of [shell, ...children]) {
    for (const handle of [child, ...child.stdio]) handle?.unref();
  }
  return () => shell.stdin.end();
}

async function startShared() {
  const processes = await startProcesses([]);
  const discard = stopWithThisProcess(processes);
  const cluster = connectTo(processes.server);
  const snapshot = await takeSnapshot(cluster, processes.etcdUrl).finally(cluster.disconnect);
  return { server: processes.server, etcdUrl: processes.etcdUrl, snapshot, discard, uses: 0 };
}

/** Takes an idle control plane, or starts one. Its `stop()` resets it and leaves it for the next test file. */
async function borrowShared() {
  const shared = idleControlPlanes.pop() ?? (await startShared());
  // Admission plugins cache LimitRanges and quotas by namespace for 30 s, so generated names are never used twice.
  const cluster = connectTo(shared.server, `ns${++shared.uses}`);
  let stopped;
  async function reset() {
    let isClean = false;
    try {
      isClean = await restoreSnapshot(cluster, shared.etcdUrl, shared.snapshot);
    } finally {
      cluster.disconnect();
      if (isClean) idleControlPlanes.push(shared);
      else shared.discard();
    }
  }
  return Object.assign(cluster, { stop: () => (stopped ??= reset()) });
}

/**
 * Gives a client of a control plane that holds only what a new one does. Under jest, test files take turns on one, so
 * stop every webhook and controller manager before `stop()`.
 *
 * @param flags further flags for kube-apiserver. With any, the control plane is not shared
 * @param options `shared: false` is for a test that restarts the API server, or reads its metrics
 */
export async function startControlPlane(flags = [], { shared = flags.length === 0 } = {}) {
  if (shared && idleControlPlanes) return borrowShared();
  const { server, startApiServer, killApiServer, stop } = await startProcesses(flags);
  const cluster = connectTo(server);
  return Object.assign(cluster, { startApiServer, killApiServer, stop: () => stop().finally(cluster.disconnect) });
}
