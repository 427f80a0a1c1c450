// Generated objects under shuffled chains are created, applied again and replaced, with the real kubectl and controllers.
import { collectionPath, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { diff } from '../../src/kube/json-patch.ts';
import { generatedClaim, generatedJob, generatedObjectSteps, generatedService } from '../support/generated-objects.ts';
import { generatedPod, madeValid, SANDBOX } from '../support/generated-pods.ts';
import { generatedChain } from '../support/generated-steps.ts';
import { pathOf } from '../support/objects.ts';
import { factor, sampler } from '../support/property.ts';
import { withWebhook } from '../support/webhook.ts';

const ROUNDS = Math.ceil(factor / 5);
const CHAINS_PER_ROUND = 10;
const OBJECTS = [...Array(6).fill(generatedPod), generatedJob, generatedJob, generatedClaim, generatedService];
const APPLIES = { client: ['apply'], server: ['apply', '--server-side'] };

const contentOf = ({ metadata: { labels, annotations }, spec }) => ({ labels, annotations, spec });

describeWithControllers('an unchanged manifest', () => {
  const tally = { created: 0, edited: 0, writes: 0, asWithoutPatchbay: 0 };
  let cluster, controllers;

  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.create(SANDBOX);
    controllers = startControllers(cluster, ['job', 'persistentvolume-binder']);
  });
  afterAll(async () => {
    process.stderr.write(`second applies: ${JSON.stringify(tally)}\n`);
    await controllers?.stop();
    await cluster?.stop();
  });

  async function validObject(arbitrary, name, plain, draw) {
    for (;;) {
      const { metadata, ...rest } = draw(arbitrary);
      const object = { ...rest, metadata: { ...metadata, generateName: undefined, name } };
      const valid = await madeValid(object, (version) => cluster.dryRun(version, plain));
      if (valid?.metadata.name) return valid;
    }
  }

  /** By name, what went wrong first with each manifest that could be created. */
  async function faultsOf(manifests, command, namespace, counts = { ...tally }) {
    const apply = async (items) => {
      const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
      const args = [...command, '--validate=false', '-n', namespace, '-o', 'name', '-f', '-'];
      const { stdout, stderr } = await cluster.kubectl(args, { input });
      return { passed: items.filter(({ metadata }) => stdout.includes(`/${metadata.name}\n`)), stderr };
    };
    const path = (manifest) => `${collectionPath(manifest, namespace)}/${manifest.metadata.name}`;
    const read = (manifest) => cluster.must('GET', path(manifest));

    const { passed: created } = await apply(manifests);
    const before = await Promise.all(created.map(read));
    const { passed, stderr } = await apply(created);
    const faults = new Map();
    for (const [index, manifest] of created.entries()) {
      const { name } = manifest.metadata;
      const stored = await read(manifest);
      counts.created++;
      if (stored.metadata.annotations?.['patchbay.k8s/applied']) counts.edited++;
      const found = {};
      const changes = diff(contentOf(before[index]), contentOf(stored));
      if (!passed.includes(manifest)) found.apply = stderr;
      else if (changes.length > 0) found.change = changes;
      // Without a resourceVersion, so that a controller's write of the status causes no conflict.
      const versions = {
        stored: { ...stored, metadata: { ...stored.metadata, resourceVersion: undefined } },
        manifest,
      };
      for (const [version, body] of Object.entries(versions)) {
        const answer = await cluster.request('PUT', `${pathOf(stored)}?dryRun=All`, body);
        if (answer.status >= 300) found[`replace with the ${version}`] = answer.body.message;
      }
      counts.writes += 3;
      faults.set(name, found);
    }
    return faults;
  }

  async function tryChain({ namespace, chain, draw }) {
    const plain = await cluster.namespace();
    await cluster.namespace({ name: namespace, labels: ENFORCE });
    const faults = [];
    for (const [side, command] of Object.entries(APPLIES)) {
      const manifests = [];
      for (const [index, arbitrary] of OBJECTS.entries())
        manifests.push(await validObject(arbitrary, `${side}-${index}`, plain, draw));
      const found = await faultsOf(manifests, command, namespace, tally);
      const failing = manifests.filter(({ metadata }) => Object.keys(found.get(metadata.name) ?? {}).length > 0);
      const anyway = failing.length > 0 && (await faultsOf(failing, command, plain));
      for (const manifest of failing) {
        const { name } = manifest.metadata;
        for (const [write, fault] of Object.entries(found.get(name))) {
          const without = anyway.get(name) ?? {};
          if (without[write] || (write === 'change' && without.apply)) tally.asWithoutPatchbay++;
          else faults.push({ side, write, fault, manifest, chain });
        }
      }
    }
    // Node ports and addresses would run out in a long run.
    for (const name of [plain, namespace]) await cluster.request('DELETE', `/api/v1/namespaces/${name}/services`);
    return faults;
  }

  test.each(Array.from({ length: ROUNDS }, (_, round) => round))('is sent again, round %i', async (round) => {
    const editedBefore = tally.edited;
    // One webhook serves a round's chains, each for a namespace of its own.
    const chains = Array.from({ length: CHAINS_PER_ROUND }, (_, index) => {
      const namespace = `apply-${round}-${index}`;
      const draw = sampler(namespace);
      // A step that is only for updates is meant to change the object then.
      const chain = [...draw(generatedChain(false)), ...draw(generatedObjectSteps)].filter(
        ({ options }) => options?.operations?.includes('CREATE') ?? true,
      );
      const steps = chain.map((step, place) => ({
        ...step,
        name: `${index}-${place}-${step.mutator}`,
        match: { ...step.match, namespaces: [namespace] },
      }));
      return { namespace, chain, steps, draw };
    });
    const faults = [];
    const waiting = chains.values();
    const work = async () => {
      for (const chain of waiting) faults.push(...(await tryChain(chain).catch(({ stack }) => [{ fault: stack }])));
    };
    await withWebhook(
      cluster,
      chains.flatMap(({ steps }) => steps),
      () => Promise.all([work(), work(), work()]),
    );
    expect(faults.map((fault) => JSON.stringify(fault).replace(/x{1000,}/g, 'x…'))).toEqual([]);
    expect(tally.edited - editedBefore).toBeGreaterThan((CHAINS_PER_ROUND * OBJECTS.length) / 2);
  });
});
