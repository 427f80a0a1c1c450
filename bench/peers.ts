// The peers, each a process of its own on the Node that runs the benchmark.
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { loopbackCertificate } from '../test/support/certificate.ts';
import { objectsIn } from '../test/support/corpus.ts';
import { exchange } from '../test/support/http.ts';
import { eventually, freePort, ROOT, run, start } from '../test/support/processes.ts';
import { jobFile } from './job.ts';

const PEPR = 'pepr@1.1.4';

async function startPeer(cluster, script, { env, ...options } = {}) {
  const { cert, key } = await loopbackCertificate();
  const port = await freePort();
  const files = {
    SSL_CERT_PATH: cluster.folder.write(`${port}.crt`, cert),
    SSL_KEY_PATH: cluster.folder.write(`${port}.key`, key),
  };
  const peer = start(process.execPath, [join(ROOT, 'bench/peers', script)], {
    env: { ...files, PORT: `${port}`, ...env },
    ...options,
  });
  const url = `https://127.0.0.1:${port}`;
  try {
    await eventually(script, async () => (await exchange(`${url}/healthz`, { ca: cert })).status === 200);
  } catch (error) {
    await peer.stop();
    throw new Error(`${error.message}\n${peer.output().slice(-2000)}`, { cause: error });
  }
  return { ...peer, url, ca: cert };
}

export const startBaseline = (cluster) => startPeer(cluster, 'baseline.js');

export async function startPepr(cluster) {
  const cwd = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'patchbay', PEPR.replace('@', '-'));
  if (!existsSync(join(cwd, 'node_modules/pepr'))) {
    mkdirSync(cwd, { recursive: true });
    const { status, stderr } = await run('npm', [
      'install',
      '--prefix',
      cwd,
      '--ignore-scripts',
      '--legacy-peer-deps',
      PEPR,
    ]);
    if (status !== 0) throw new Error(`could not install ${PEPR}:\n${stderr}`);
  }
  for (const object of objectsIn(jobFile('pepr-store.yaml'))) await cluster.create(object);
  await eventually(
    "Pepr's store",
    async () => (await cluster.request('GET', '/apis/pepr.dev/v1/peprstores')).status === 200,
  );
  return startPeer(cluster, 'pepr.js', {
    cwd,
    env: { KUBECONFIG: cluster.kubeconfig, PEPR_API_PATH: 'p', PEPR_WATCH_MODE: 'false' },
  });
}
