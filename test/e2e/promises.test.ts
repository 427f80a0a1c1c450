// Generated pods through shuffled chains of built-in steps, with the API server as the judge of validity.
import fc from 'fast-check';
import { admit } from '../../src/engine/admit.ts';
import { versionRequirementsIn } from '../../src/kube/model/availability.ts';
import { structType } from '../../src/kube/model/types.ts';
import {
  describeWithCluster,
  ENFORCE,
  EVERY_FEATURE,
  KUBE_VERSION,
  serverIsAtLeast,
  startControlPlane,
} from '../support/control-plane.ts';
import { anyContainer, generatedPod, madeValid, pathsNotServed, SANDBOX } from '../support/generated-pods.ts';
import { generatedChain } from '../support/generated-steps.ts';
import { oneOf } from '../support/model-values.ts';
import { pathOf } from '../support/objects.ts';
import { admitKeepingPromises } from '../support/promises.ts';
import { factor, sampler } from '../support/property.ts';
import { configOf, requestFor } from '../support/requests.ts';
import { withWebhook } from '../support/webhook.ts';

// `npm run fuzz` makes that 5,000 valid pods, half of them for each API server.
const ROUNDS = Math.ceil(factor / 10);
const CHAINS_PER_ROUND = 25;
const PODS_PER_CHAIN = 10;
const CHAINS_AT_ONCE = 4;

/** Pod Security Admission judges only what has passed validation. */
const REFUSAL = /denied the request: step [\w-]+: (?!the chain has not settled)|violates PodSecurity/;

/** What a running pod may be asked later, with the subresource that takes it. */
const anyUpdate = fc.oneof(
  anyContainer.map((container) => ({
    subresource: '/ephemeralcontainers',
    patch: { spec: { ephemeralContainers: [{ ...container, name: 'debug' }] } },
  })),
  fc.constant({ subresource: '', patch: { spec: { containers: [{ name: 'app', image: 'nginx:2' }] } } }),
);

describeWithCluster('promises 1 to 3', () => {
  describe.each([
    ['the default feature gates', false],
    // Patchbay assumes a version's default gates, and before 1.34 that of pod-level resources changes its results.
    ...(serverIsAtLeast('1.34') ? [['every feature gate on', true]] : []),
  ])('with %s', (gates, allGatesOn) => {
    const tally = { generated: 0, valid: 0, accepted: 0, refused: 0, updates: 0, madeInvalid: 0 };
    let cluster;
    let faults;

    beforeAll(async () => {
      cluster = await startControlPlane(allGatesOn ? EVERY_FEATURE : []);
      await cluster.create(SANDBOX);
    });
    afterAll(() => {
      process.stderr.write(`generated pods, with ${gates}: ${JSON.stringify(tally)}\n`);
      return cluster?.stop();
    });

    async function validPod({ plain, draw }) {
      for (;;) {
        tally.generated++;
        let unmutated;
        const pod = await madeValid(draw(generatedPod), async (version) => {
          return (unmutated = await cluster.dryRun(version, plain));
        });
        if (pod) return { pod, stored: unmutated.body };
      }
    }

    /** Whether the API server has accepted the request. Any refusal but a policy's is a fault. */
    function isAccepted({ status, body }, input) {
      if (status < 300) return true;
      if (status === 403 && REFUSAL.test(body.message)) return false;
      tally.madeInvalid++;
      faults.push({ fault: body.message, ...input });
      return false;
    }

    async function tryUpdate(pod, { namespace, plain, chain, draw }) {
      const { subresource, patch } = draw(anyUpdate);
      const twins = [await cluster.create(pod, plain), await cluster.create(pod, namespace)];
      const [unmutated, mutated] = twins.map(
        (stored) => (body) => cluster.request('PATCH', `${pathOf(stored)}${subresource}?dryRun=All`, body),
      );
      const valid = await madeValid(patch, unmutated);
      if (valid) {
        tally.updates++;
        isAccepted(await mutated(valid), { chain, pod, patch: valid });
      }
      for (const stored of twins) await cluster.must('DELETE', `${pathOf(stored)}?gracePeriodSeconds=0`);
    }

    async function tryChain({ namespace, chain, steps, draw }) {
      const plain = await cluster.namespace();
      const level = draw(oneOf(...Array(5).fill('privileged'), 'baseline', 'restricted'));
      await cluster.namespace({ name: namespace, labels: { ...ENFORCE, 'pod-security.kubernetes.io/enforce': level } });
      const found = await cluster.must('GET', `/api/v1/namespaces/${namespace}`);
      const [config, options] = [
        await configOf(steps),
        { lookup: { namespace: () => found }, kubeVersion: KUBE_VERSION },
      ];
      const request = (object) => requestFor(object, { namespace, userInfo: { username: 'admin' } });

      for (let index = 0; index < PODS_PER_CHAIN; index++) {
        const { pod, stored } = await validPod({ plain, draw });
        tally.valid++;
        if (index % 3 === 1) await admitKeepingPromises(config, request(stored), options);
        const answer = await cluster.dryRun(pod, namespace);
        if (!isAccepted(answer, { chain, pod })) {
          if (REFUSAL.test(answer.body.message)) tally.refused++;
          continue;
        }
        tally.accepted++;
        // Where the API server has dropped a field after admission, what it stores is not our result.
        if (pathsNotServed(versionRequirementsIn(pod, structType('Pod'), []), allGatesOn).length === 0) {
          const { patch, message } = await admit(config, request(answer.body), options);
          if (message || patch.length > 0) faults.push({ fault: message ?? patch, chain, pod });
        }
        if (index % 3 === 0) await tryUpdate(pod, { namespace, plain, chain, draw });
      }
    }

    test.each(Array.from({ length: ROUNDS }, (_, round) => round))('hold for valid pods, round %i', async (round) => {
      faults = [];
      const acceptedBefore = tally.accepted;
      // One webhook serves a round's chains, each for a namespace of its own.
      const chains = Array.from({ length: CHAINS_PER_ROUND }, (_, index) => {
        const namespace = `chain-${round}-${index}`;
        // A sampler of its own keeps a chain's pods the same, however the requests interleave.
        const draw = sampler(`${gates} ${namespace}`);
        const chain = draw(generatedChain(allGatesOn));
        const match = { namespaces: [namespace] };
        const steps = chain.map((step, place) => ({ ...step, name: `${index}-${place}-${step.mutator}`, match }));
        return { namespace, chain, steps, draw };
      });
      const waiting = chains.values();
      const work = async () => {
        for (const chain of waiting) {
          // Thrown further, it would take the webhook from under the other chains.
          await tryChain(chain).catch(({ message }) => faults.push({ fault: message, chain: chain.chain }));
        }
      };
      await withWebhook(
        cluster,
        chains.flatMap(({ steps }) => steps),
        () => Promise.all(Array.from({ length: CHAINS_AT_ONCE }, work)),
      );
      // One line each, without the annotation that fills a pod up.
      expect(faults.map((fault) => JSON.stringify(fault).replace(/x{1000,}/, 'x…'))).toEqual([]);
      expect(tally.accepted - acceptedBefore).toBeGreaterThan((CHAINS_PER_ROUND * PODS_PER_CHAIN) / 4);
    });
  });
});
