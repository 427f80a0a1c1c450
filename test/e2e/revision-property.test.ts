// Generated pods under shuffled chains, beside a later webhook. The judge of `scan --outdated` is the API server itself:
// what it makes of the same pod under the revised chain.
import fc from 'fast-check';
import { ApiClient } from '../../src/cluster/client.ts';
import { findKubeConfig } from '../../src/cluster/kubeconfig.ts';
import { differingPaths } from '../../src/kube/model/stored-form.ts';
import { scanCluster } from '../../src/scan/cluster.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { generatedPod, madeValid } from '../support/generated-pods.ts';
import { generatedChain } from '../support/generated-steps.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { factor, sampler } from '../support/property.ts';
import { configOf, IMAGE } from '../support/requests.ts';
import { REVISION } from '../support/revision.ts';
import { withWebhook } from '../support/webhook.ts';

const CHAINS = 12;
const PODS_PER_CHAIN = 6;

const everyContainer = ({ initContainers = [], containers }) => [...initContainers, ...containers];

const RIVALS = [
  function dropsNewerFields({ spec }) {
    for (const container of everyContainer(spec)) {
      delete container.restartPolicy;
      delete container.resizePolicy;
      delete container.securityContext?.appArmorProfile;
    }
  },
  function setsResources({ spec }) {
    for (const container of everyContainer(spec))
      container.resources = { requests: { memory: '100Mi' }, limits: { memory: '200Mi' } };
  },
  function addsContainer({ spec }) {
    spec.containers.push({ name: 'proxy', image: IMAGE });
  },
  function overwrites({ spec }) {
    for (const container of everyContainer(spec)) {
      container.imagePullPolicy = 'Always';
      for (const variable of container.env ?? []) if (variable.value) variable.value += ' theirs';
    }
  },
];

/** One step is dropped, or takes the options that another chain has for its mutator. */
function revised(steps, draw) {
  const index = draw(fc.nat(steps.length - 1));
  const other = draw(generatedChain(false)).find(({ mutator }) => mutator === steps[index].mutator);
  return steps.toSpliced(index, 1, ...(other && draw(fc.nat(3)) > 0 ? [{ ...other, name: steps[index].name }] : []));
}

function contentOf({ metadata: { labels, annotations = {} }, spec }) {
  const kept = Object.entries(annotations).filter(([key]) => !/^patchbay.k8s\/(applied|revision)$/.test(key));
  const text = JSON.stringify({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { labels, annotations: Object.fromEntries(kept) },
    spec,
  });
  return JSON.parse(text.replace(/kube-api-access-\w+/g, 'token'));
}

describeWithCluster('scan --outdated, for generated pods beside a later webhook', () => {
  let cluster, client;
  beforeAll(async () => {
    cluster = await startControlPlane();
    client = new ApiClient(await findKubeConfig({ kubeconfig: cluster.kubeconfig }));
  });
  afterAll(() => {
    client?.close();
    return cluster?.stop();
  });

  const scan = async (namespace, steps) =>
    scanCluster(client, await configOf(steps), { namespace, outdated: true, kubectl: 'kubectl', onProgress() {} });
  const entryOf = (owners, name) => owners.find(({ pods }) => pods.includes(name));

  async function tryChain({ name, old, now, draw }, tally, faults) {
    const plain = await cluster.namespace();
    for (const suffix of ['old', 'now']) await cluster.namespace({ name: `${name}-${suffix}`, labels: ENFORCE });
    const pods = [];
    for (let index = 0; index < PODS_PER_CHAIN; index++) {
      const drawn = draw(generatedPod);
      const named = { ...drawn, metadata: { ...drawn.metadata, generateName: undefined, name: `pod-${index}` } };
      const sent = await madeValid(named, (version) => cluster.dryRun(version, plain));
      const stored = sent && (await cluster.request('POST', `/api/v1/namespaces/${name}-old/pods`, sent));
      if (stored?.body.metadata?.annotations?.[REVISION])
        pods.push({ sent, stored: stored.body, recreated: await cluster.dryRun(sent, `${name}-now`) });
    }
    const [same, other] = [await scan(`${name}-old`, old), await scan(`${name}-old`, now)];
    for (const { sent, stored, recreated } of pods) {
      const { name: podName } = sent.metadata;
      const fault = (what, entry) => faults.push(JSON.stringify({ what, name, steps: entry.steps, old, now, sent }));
      tally.pods++;
      const fresh = entryOf([...same.outdated, ...same.unsure], podName);
      if (fresh) fault('a fresh pod is not current', fresh);
      if (recreated.status !== 201) continue;
      const wouldChange = differingPaths(contentOf(stored), contentOf(recreated.body)).length > 0;
      const outdated = entryOf(other.outdated, podName);
      if (outdated && !wouldChange) fault('recreation would change nothing', outdated);
      if (wouldChange) tally[outdated ? 'outdated' : entryOf(other.unsure, podName) ? 'unsure' : 'unnoticed']++;
    }
  }

  test.each(Array.from({ length: factor }, (_, round) => round))(
    'finds no fresh pod, and only those that recreation would change, round %i',
    async (round) => {
      const chains = Array.from({ length: CHAINS }, (_, index) => {
        const name = `chain${round}x${index}`;
        const draw = sampler(name);
        const old = draw(generatedChain(false)).map((step, place) => ({ ...step, name: `${name}-${place}` }));
        return { name, old, now: revised(old, draw), draw };
      });
      // One webhook serves all chains, each for a namespace of its own.
      const inNamespace = (namespace, steps, suffix) =>
        steps.map((step) => ({ ...step, name: step.name + suffix, match: { namespaces: [namespace] } }));
      for (const chain of chains)
        for (const key of ['old', 'now']) chain[key] = inNamespace(`${chain.name}-old`, chain[key], '');
      const served = chains.flatMap(({ name, old, now }) => [...old, ...inNamespace(`${name}-now`, now, '-now')]);
      const rival = (object) => {
        const index = /^chain\d+x(\d+)-/.exec(object.metadata.namespace)?.[1];
        if (index) RIVALS[index % RIVALS.length](object);
      };
      const [tally, faults] = [{ pods: 0, outdated: 0, unsure: 0, unnoticed: 0 }, []];
      await withWebhook(cluster, served, () =>
        withLaterWebhook(cluster, rival, async () => {
          for (const chain of chains) await tryChain(chain, tally, faults);
        }),
      );
      process.stderr.write(`generated pods, under a revised chain: ${JSON.stringify(tally)}\n`);
      expect(faults.map((fault) => fault.replace(/x{1000,}/g, 'x…'))).toEqual([]);
      expect(tally.outdated).toBeGreaterThan(tally.unsure + tally.unnoticed);
    },
  );
});
