// Generated pods under shuffled chains, beside a later webhook that drops newer fields, sets resources or adds a container.
import fc from 'fast-check';
import { ApiClient } from '../../src/cluster/client.ts';
import { findKubeConfig } from '../../src/cluster/kubeconfig.ts';
import { versionRequirementsIn } from '../../src/kube/model/availability.ts';
import { structType } from '../../src/kube/model/types.ts';
import { scanCluster } from '../../src/scan/cluster.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { generatedPod, madeValid, SANDBOX } from '../support/generated-pods.ts';
import { generatedChain } from '../support/generated-steps.ts';
import { anyField, oneOf, withoutParts } from '../support/model-values.ts';
import { installOtherWebhook } from '../support/other-webhook.ts';
import { factor, sampler } from '../support/property.ts';
import { configOf, IMAGE } from '../support/requests.ts';
import { withWebhook } from '../support/webhook.ts';

const ROUNDS = Math.ceil(factor / 5);
const CHAINS_PER_ROUND = 20;
const PODS_PER_CHAIN = 15;

const SCAN = { outdated: true, kubectl: 'kubectl', onProgress() {} };
const REFUSAL = /denied the request: step [\w-]+: (?!the chain has not settled)/;

const amounts = anyField('Container', 'resources').filter(({ claims }) => !claims);
const anyEdit = fc.oneof(
  fc.record({ edit: oneOf('dropNewerFields') }),
  fc.record({ edit: oneOf('mergeResources', 'replaceResources'), amounts, all: fc.boolean() }),
  fc.record({ edit: oneOf('setPodResources'), amounts: anyField('PodSpec', 'resources') }),
  fc.record({ edit: oneOf('addContainer'), amounts, list: oneOf('containers', 'initContainers'), first: fc.boolean() }),
);

const chosen = ({ containers, initContainers = [] }, all) =>
  all ? [...initContainers, ...containers] : [containers[0]];

/** Each edits a pod's spec. */
const EDITS = {
  dropNewerFields(spec, { sent }) {
    const newer = [...versionRequirementsIn(spec, structType('PodSpec'), [])].filter(({ gate }) => !gate?.values);
    const kept = withoutParts(
      spec,
      newer.map(({ path }) => path),
    );
    for (const field of Object.keys(spec)) spec[field] = kept[field];
    // With the client's own sidecar made a plain init container, the pod would hang without Patchbay too.
    for (const container of spec.initContainers ?? [])
      if (!sent.includes(container.name)) delete container.restartPolicy;
  },
  mergeResources(spec, { amounts, all }) {
    for (const { resources } of chosen(spec, all))
      for (const side in amounts) resources[side] = { ...resources[side], ...amounts[side] };
  },
  replaceResources(spec, { amounts, all }) {
    for (const container of chosen(spec, all)) container.resources = amounts;
  },
  setPodResources(spec, { amounts }) {
    spec.resources ??= amounts;
  },
  addContainer(spec, { amounts, list, first }) {
    (spec[list] ??= [])[first ? 'unshift' : 'push']({ name: 'mesh', image: IMAGE, resources: amounts });
  },
};

describeWithCluster('beside a later webhook', () => {
  const tally = { valid: 0, accepted: 0, scanned: 0, refused: 0, invalidAnyway: 0 };
  /** By namespace, what the later webhook does to the next pod. */
  const edits = new Map();
  const created = new Map();
  let cluster, client, removeOther;

  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.create(SANDBOX);
    client = new ApiClient(await findKubeConfig({ kubeconfig: cluster.kubeconfig }));
    removeOther = await installOtherWebhook(cluster, 'zz-rival', ({ metadata, spec }) => {
      const given = edits.get(metadata.namespace);
      if (given) EDITS[given.edit](spec, given);
    });
  });
  afterAll(async () => {
    process.stderr.write(`pods beside a later webhook: ${JSON.stringify(tally)}\n`);
    client?.close();
    await removeOther?.();
    await cluster?.stop();
  });

  async function tryChain({ namespace, chain, draw }) {
    const plain = await cluster.namespace();
    await cluster.namespace({ name: namespace, labels: ENFORCE });
    const faults = [];
    for (let index = 0; index < PODS_PER_CHAIN;) {
      edits.delete(plain);
      const { metadata, ...drawn } = draw(generatedPod);
      const named = { ...drawn, metadata: { ...metadata, generateName: undefined, name: `pod-${index}` } };
      const pod = await madeValid(named, (version) => cluster.dryRun(version, plain));
      if (!pod) continue;
      const edit = { ...draw(anyEdit), sent: (pod.spec.initContainers ?? []).map(({ name }) => name) };
      // Amounts that the webhook gives our containers are not ours to take back, and may exceed the client's for the pod.
      if (pod.spec.resources) edit.all = false;
      edits.set(plain, edit).set(namespace, edit);
      if ((await cluster.dryRun(pod, plain)).status >= 300) {
        tally.invalidAnyway++;
        continue;
      }
      index++;
      tally.valid++;
      const { status, body } = await cluster.request('POST', `/api/v1/namespaces/${namespace}/pods`, pod);
      created.set(`${namespace}/${pod.metadata.name}`, { pod, edit });
      if (status < 300) tally.accepted++;
      else if (status === 403 && REFUSAL.test(body.message)) tally.refused++;
      else faults.push({ fault: body.message, edit, pod, chain });
    }
    return faults;
  }

  test.each(Array.from({ length: ROUNDS }, (_, round) => round))(
    'no pod is invalid or outdated, round %i',
    async (round) => {
      const acceptedBefore = tally.accepted;
      // One webhook serves a round's chains, each for a namespace of its own.
      const chains = Array.from({ length: CHAINS_PER_ROUND }, (_, index) => {
        const namespace = `later-${round}-${index}`;
        const draw = sampler(namespace);
        const chain = draw(generatedChain(false));
        const match = { namespaces: [namespace] };
        const steps = chain.map((step, place) => ({ ...step, name: `${index}-${place}-${step.mutator}`, match }));
        return { namespace, chain, steps, draw };
      });
      const faults = [];
      const waiting = chains.values();
      const work = async () => {
        for (const chain of waiting) faults.push(...(await tryChain(chain).catch(({ stack }) => [{ fault: stack }])));
      };
      const steps = chains.flatMap((chain) => chain.steps);
      await withWebhook(cluster, steps, () => Promise.all([work(), work(), work()]));
      const config = await configOf(steps);
      for (const { namespace, chain } of chains) {
        const { outdated, unread, namespaces } = await scanCluster(client, config, { ...SCAN, namespace });
        tally.scanned += namespaces[0].pods;
        for (const fault of [...outdated, ...unread]) {
          const { pod, edit } = created.get(`${namespace}/${fault.name}`) ?? {};
          faults.push({ fault, edit, pod, chain });
        }
      }
      expect(tally.scanned).toBe(tally.accepted);
      expect(faults.map((fault) => JSON.stringify(fault).replace(/x{1000,}/g, 'x…'))).toEqual([]);
      expect(tally.accepted - acceptedBefore).toBeGreaterThan((CHAINS_PER_ROUND * PODS_PER_CHAIN) / 4);
    },
  );
});
