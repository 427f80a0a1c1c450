// The cluster that PATCHBAY_CLUSTER_KUBECONFIG names, through the kubectl and helm on PATH.
import { setTimeout as sleep } from 'node:timers/promises';
import { CHART, RELEASED_CHART } from '../support/chart.ts';
import { exchange } from '../support/http.ts';
import { eventually, freePort, run, start } from '../support/processes.ts';

export const { PATCHBAY_CLUSTER_IMAGE: IMAGE, PATCHBAY_CLUSTER_KUBECONFIG } = process.env;
if (!IMAGE?.includes(':')) throw new Error("set PATCHBAY_CLUSTER_IMAGE to the image's NAME:TAG, as the nodes know it");
const { PATCHBAY_CLUSTER_CHART: PACKAGED_CHART, PATCHBAY_CLUSTER_RELEASED_IMAGE: RELEASED_IMAGE } = process.env;

/** The name of the release, of its namespace and of its objects. */
export const RELEASE = 'patchbay-test';
/** How long anything may take, in seconds. */
export const PATIENCE = 300;

const env = { KUBECONFIG: PATCHBAY_CLUSTER_KUBECONFIG };

async function mustRun(program, args, input) {
  const settings = { env, input: JSON.stringify(input), timeout: (PATIENCE + 30) * 1000 };
  const { status, stdout, stderr } = await run(program, args, settings);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** Both take their words in one string, give standard output, and throw on failure. */
export const kubectl = (words, input) => mustRun('kubectl', words.split(' '), input);
export const helm = (words) => mustRun('helm', [...words.split(' '), '--namespace', RELEASE]);

export const get = async (words) => JSON.parse(await kubectl(`get ${words} -o json`));
export const create = async (namespace, object) =>
  JSON.parse(await kubectl(`create -n ${namespace} -f - -o json`, object));

/** The release's own, and these. Each goes into `made` at once, so that a failed set-up is cleaned up too. */
export async function createNamespaces(names, made) {
  // Another file's release may still be on its way out.
  await kubectl(`wait --for=delete namespace/${RELEASE} --timeout=${PATIENCE}s`);
  for (const name of [RELEASE, ...names]) {
    await kubectl(`create namespace ${name}`);
    made.push(name);
    await patiently('its service account', () => get(`serviceaccount default -n ${name}`));
  }
}

/** The release's own namespace and these go, if `createNamespaces` got as far as to make it. */
export async function uninstall(made) {
  if (!made.includes(RELEASE)) return;
  await helm(`uninstall ${RELEASE} --ignore-not-found`);
  await kubectl(`delete namespace ${made.join(' ')} --wait=false`);
}

function upgradeTo(chart, values, seconds = PATIENCE) {
  return mustRun(
    'helm',
    ['upgrade', '--install', RELEASE, chart, '--namespace', RELEASE, '--wait', `--timeout=${seconds}s`, '--values=-'],
    values,
  );
}

function withImage(image, values) {
  const [, repository, tag] = /^(.*):(.*)$/.exec(image);
  return { image: { repository, tag }, ...values };
}

/** A chart from the release script names its own image. */
export const upgrade = (values, seconds = PATIENCE) =>
  PACKAGED_CHART ? upgradeTo(PACKAGED_CHART, values, seconds) : upgradeTo(CHART, withImage(IMAGE, values), seconds);

/** The last release's chart, with that release's image if the nodes have it. */
export const installReleased = (values) => upgradeTo(RELEASED_CHART, withImage(RELEASED_IMAGE || IMAGE, values));

export const replicas = async () => (await get(`pods -n ${RELEASE} -l app.kubernetes.io/component=webhook`)).items;

export const isReady = ({ metadata, status }) =>
  !metadata.deletionTimestamp && !!status.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

/** Waits until there are just as many replicas as are wanted, and all are ready. */
export async function settled() {
  await kubectl(`rollout status -n ${RELEASE} deployment/${RELEASE} --timeout=${PATIENCE}s`);
  const { spec } = await get(`deployment ${RELEASE} -n ${RELEASE}`);
  const probe = async () => {
    const pods = await replicas();
    return pods.length === spec.replicas && pods.every(isReady) && pods;
  };
  return patiently(`${spec.replicas} ready replicas`, probe);
}

/** Polls gently: each probe starts a kubectl. */
export function patiently(what, probe) {
  return eventually(what, () => sleep(1000).then(probe), PATIENCE);
}

/**
 * Creates pods, on several connections and without retries, for as long as `action` takes.
 * Gives the pods as they were stored, and the API server's message for each that it refused.
 */
export async function whileCreating(namespace, pod, action, { connections = 3, pauseMs = 300 } = {}) {
  const port = await freePort();
  const proxy = start('kubectl', ['proxy', `--port=${port}`], { env });
  const url = `http://127.0.0.1:${port}/api/v1/namespaces/${namespace}/pods`;
  const result = { created: [], refused: [] };
  let busy = true;

  async function keepCreating() {
    for (; busy; await sleep(pauseMs)) {
      const { status, body, text } = await exchange(url, { body: pod }).catch((error) => ({ text: error.message }));
      if (status !== 201) result.refused.push(`${new Date().toISOString()} ${text}`);
      else {
        result.created.push(body);
        // One that is left over goes with the namespace.
        await exchange(`${url}/${body.metadata.name}`, { method: 'DELETE' }).catch(() => {});
      }
    }
  }

  let creators = [];
  try {
    await eventually('kubectl proxy', () => exchange(`${url}?limit=1`));
    creators = Array.from({ length: connections }, keepCreating);
    await action();
    await sleep(2000);
  } finally {
    busy = false;
    await Promise.all(creators);
    await proxy.stop();
  }
  return result;
}
