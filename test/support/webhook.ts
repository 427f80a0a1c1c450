// The built `patchbay serve`, alone or behind a real API server.
import { parseYaml } from '../../src/yaml/read.ts';
import { loopbackCertificate } from './certificate.ts';
import { exchange } from './http.ts';
import { CLI, eventually, freePort, IMAGE_ENV, IMAGE_NODE_FLAGS, patchbay, scratchFolder, start } from './processes.ts';
import { register } from './register.ts';
import { configDocument } from './requests.ts';

export { register };

/** @param config a list of steps, or the path of a config file */
export async function startWebhook(config, { args = [], cli = CLI, isReady = true, ...options } = {}) {
  const folder = scratchFolder();
  const configFile = typeof config === 'string' ? config : folder.write('patchbay.yaml', configDocument(config));
  const { cert, key } = await loopbackCertificate();
  const [certFile, keyFile] = [folder.write('tls.crt', cert), folder.write('tls.key', key)];
  const [port, metricsPort] = [await freePort(), await freePort()];
  const listening = ['--host', '127.0.0.1', '--port', `${port}`, '--metrics-port', `${metricsPort}`];
  const tls = ['--tls-cert', certFile, '--tls-key', keyFile];
  const server = start(
    process.execPath,
    [...IMAGE_NODE_FLAGS, cli, 'serve', '-c', configFile, ...listening, ...tls, ...args],
    { ...options, env: { ...IMAGE_ENV, ...options.env } },
  );

  const webhook = {
    ...server,
    configFile,
    certFile,
    keyFile,
    ca: cert,
    url: `https://127.0.0.1:${port}`,
    metricsUrl: `http://127.0.0.1:${metricsPort}`,
    post: (path, body, settings) => exchange(webhook.url + path, { body, ca: cert, ...settings }),
    metrics: async () => (await exchange(`${webhook.metricsUrl}/metrics`)).text,
    async stop(signal) {
      const status = await server.stop(signal);
      folder.remove();
      return status;
    },
  };
  try {
    await eventually(
      'readiness',
      async () =>
        !server.running() || (await exchange(`${webhook.metricsUrl}/${isReady ? 'readyz' : 'healthz'}`)).status === 200,
    );
    if (!server.running()) throw new Error(`patchbay serve ended:\n${server.output()}`);
  } catch (error) {
    await webhook.stop();
    throw error;
  }
  return webhook;
}

/** What `patchbay registration` prints for a running webhook. */
export async function registrationOf({ configFile, url, certFile }, args = []) {
  const { status, stdout, stderr } = await patchbay([
    'registration',
    '-c',
    configFile,
    '--url',
    url,
    '--ca-bundle',
    certFile,
    ...args,
  ]);
  if (status !== 0) throw new Error(stderr);
  return parseYaml(stdout, 'registration').map(({ value }) => value);
}

/** Serves a config for a cluster, registered as `patchbay registration` prints it. `remove()` undoes both. */
export async function installWebhook(cluster, config, { args = [], registrationArgs = [], ...options } = {}) {
  const webhook = await startWebhook(config, { args: ['--kubeconfig', cluster.kubeconfig, ...args], ...options });
  try {
    const printed = await registrationOf(webhook, registrationArgs);
    const unregister = await register(
      cluster,
      printed.filter(({ webhooks }) => webhooks),
    );
    return { ...webhook, remove: () => unregister().finally(() => webhook.stop()) };
  } catch (error) {
    await webhook.stop();
    throw error;
  }
}

/** Runs `body` with a config installed. */
export async function withWebhook(cluster, config, body, options) {
  const webhook = await installWebhook(cluster, config, options);
  try {
    return await body(webhook);
  } finally {
    await webhook.remove();
  }
}
