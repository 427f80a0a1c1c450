// What audit mode reports is what enforcing does: each pod goes to twin namespaces of a real API server.
import fc from 'fast-check';
import { AUDIT, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { CASES, CORPUS, createServiceAccounts, podsAndClaims } from '../support/corpus.ts';
import { generatedPod, madeValid } from '../support/generated-pods.ts';
import { generatedChain } from '../support/generated-steps.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { PLATFORM_STEPS } from '../support/platform-steps.ts';
import { factor, sampler } from '../support/property.ts';
import { pod } from '../support/requests.ts';
import { sample } from '../support/service.ts';
import { eventually } from '../support/processes.ts';
import { installWebhook } from '../support/webhook.ts';

const PODS_PER_CHAIN = 8;

/** Restrictions that turn on what other steps add. */
const STRICT = [
  // Without an exception, it would not load beside a generated sidecar that is above the maximum.
  {
    mutator: 'resources',
    except: { namespaces: ['exempt'] },
    options: { max: { cpu: 1 }, maxLimitRequestRatio: { memory: 4 } },
  },
  {
    mutator: 'require',
    options: { that: '${{ size(object.spec.?volumes.orValue([])) < 4 }}', message: 'too many volumes' },
  },
];
const isSidecar = ({ mutator }) => mutator === 'sidecar';

/** Each has a chain, and says which of its steps are on trial. */
const REAL = [
  { name: 'one', chain: [...PLATFORM_STEPS, ...STRICT], isOnTrial: isSidecar },
  { name: 'several', chain: [...STRICT, ...PLATFORM_STEPS.toReversed()], isOnTrial: (_, place) => place % 2 === 0 },
];
const GENERATED = Array.from({ length: 10 * Math.ceil(factor / 10) }, (_, index) => {
  const draw = sampler(`audit ${index}`);
  const chain = [...draw(generatedChain(false)), ...draw(fc.subarray(STRICT))];
  const onTrial = draw(fc.subarray([...chain.keys()], { minLength: 1 }));
  return { name: `generated-${index}`, chain, draw, isOnTrial: (_, place) => onTrial.includes(place) };
});
const SCALED = {
  name: 'scaled',
  chain: [{ mutator: 'resources', options: { limits: { memory: '512Mi' }, max: { memory: '1Gi' } } }],
  isOnTrial: () => true,
};
const ALL_CLEAR = {
  name: 'all-clear',
  chain: [
    { mutator: 'images', options: { allowed: ['registry.example'] } },
    { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: 'other.example/agent:1' }] } },
  ],
  isOnTrial: isSidecar,
};
const TRIALS = [...REAL, ...GENERATED, SCALED, ALL_CLEAR];

/** The steps on trial are audited in NAME-steps alone. NAME-namespace is an audited namespace. */
function stepsOf({ name, chain, isOnTrial }) {
  const [enforced, steps, namespace] = ['enforced', 'steps', 'namespace'].map((twin) => `${name}-${twin}`);
  return chain.map((step, place) => ({
    ...step,
    name: `${name}-${place}-${step.mutator}`,
    match: { namespaces: [enforced, steps, namespace] },
    ...(isOnTrial(step, place) && { mode: 'audit', enforceIn: { namespaces: [enforced, namespace] } }),
  }));
}

const sorted = (names) => [...new Set(names)].sort();

/** Each step's denial, as `STEP: MESSAGE`, less the name of the twin and what a warning may have lost of its end. */
const anonymous = (lines) =>
  sorted(lines.map((line) => line.replace(/namespace "[\w-]+"/g, 'namespace').slice(0, 180)));
function denialsIn({ body }) {
  const message = /denied the request: step (.*)/s.exec(body.message ?? '')?.[1];
  return anonymous(message?.split('; step ') ?? []);
}
function wouldBeDenialsIn({ warnings }) {
  const found = warnings.map((warning) => /^patchbay audit: ([\w-]+): would deny: (.*)/s.exec(warning));
  return anonymous(found.flatMap((match) => (match ? `${match[1]}: ${match[2]}` : [])));
}

const appliedIn = ({ body }) => sorted(body.metadata.annotations?.['patchbay.k8s/applied']?.split(',') ?? []);
function wouldChangeIn({ warnings }) {
  return sorted(
    warnings.flatMap((line) => /^patchbay audit: ([\w-]+): would (?:add|replace|remove) /.exec(line)?.[1] ?? []),
  );
}

describeWithCluster('audit mode', () => {
  let cluster, webhook, plain;
  beforeAll(async () => {
    cluster = await startControlPlane();
    plain = await cluster.namespace();
    for (const { name } of TRIALS) {
      await cluster.namespace({ name: `${name}-enforced`, labels: ENFORCE });
      await cluster.namespace({ name: `${name}-steps`, labels: ENFORCE });
      await cluster.namespace({ name: `${name}-namespace`, labels: AUDIT });
    }
    webhook = await installWebhook(cluster, TRIALS.flatMap(stepsOf));
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  /** Sends an object to a trial's three namespaces, and notes where a report differs from what enforcing does. */
  async function compare(trial, source, object, tally) {
    const [enforced, bySteps, byNamespace] = await Promise.all(
      ['enforced', 'steps', 'namespace'].map((twin) => cluster.dryRun(object, `${trial.name}-${twin}`)),
    );
    const check = (what, reported, done) => {
      if (JSON.stringify(reported) !== JSON.stringify(done)) tally.faults.push({ source, what, reported, done });
    };
    const denials = denialsIn(enforced);
    // Invalid in itself.
    if (byNamespace.status !== 201) return check('the audited namespace admits', denialsIn(byNamespace), []);
    tally[denials.length > 0 ? 'denied' : 'admitted']++;
    check("the namespace's denials", wouldBeDenialsIn(byNamespace), denials);
    if (bySteps.status === 201) {
      const reported = wouldBeDenialsIn(bySteps);
      // A denial in /mutate ends the chain, where an audited step's lets the later ones have their say.
      check(
        "the steps' denials",
        denials.length > 0 ? reported.filter((line) => denials.includes(line)) : reported,
        denials,
      );
      if (denials.length > 0) tally.foretold++;
    }
    if (enforced.status !== 201) return;
    // The client's own record of applied steps is no step's doing.
    const applied = appliedIn(enforced).filter((name) => name.startsWith(trial.name));
    const checkChanges = (what, answer, done) => {
      const reported = wouldChangeIn(answer);
      // Warnings have a limit, past which changes are left out, though never a denial.
      const isCut = answer.warnings.some((warning) => /^patchbay: and \d+ more/.test(warning));
      check(what, reported, isCut ? done.filter((name) => reported.includes(name)) : done);
    };
    checkChanges("the namespace's changes", byNamespace, applied);
    const onTrial = stepsOf(trial).flatMap(({ name, mode }) => (mode ? name : []));
    if (bySteps.status === 201)
      checkChanges(
        "the steps' changes",
        bySteps,
        applied.filter((name) => onTrial.includes(name)),
      );
  }

  async function tallyOf(what, work) {
    const tally = { admitted: 0, denied: 0, foretold: 0, faults: [] };
    await work(tally);
    const { faults, ...counts } = tally;
    process.stderr.write(`audit, ${what}: ${JSON.stringify(counts)}\n`);
    expect(faults).toEqual([]);
    return counts;
  }

  describe.each(REAL)('with $name of the steps on trial, reports what enforcing does', (trial) => {
    const check = (folder) => async () => {
      const samples = podsAndClaims(folder);
      for (const twin of ['enforced', 'steps', 'namespace'])
        await createServiceAccounts(cluster, samples, `${trial.name}-${twin}`);
      const { admitted, denied } = await tallyOf(`${trial.name}, ${folder}`, async (tally) => {
        for (const { source, object } of samples) await compare(trial, source, object, tally);
      });
      expect(admitted).toBeGreaterThan(samples.length / 3);
      expect(denied).toBeGreaterThan(0);
    };
    test('to the cases', check(CASES));
    (CORPUS ? test : test.skip)('to the corpus', check(CORPUS));
  });

  test('reports what enforcing generated chains does to generated pods', async () => {
    const { admitted, foretold } = await tallyOf('generated', async (tally) => {
      for (const trial of GENERATED) {
        for (let sent = 0; sent < PODS_PER_CHAIN;) {
          const valid = await madeValid(trial.draw(generatedPod), (version) => cluster.dryRun(version, plain));
          if (valid) await compare(trial, `${trial.name}, pod ${sent++}`, valid, tally);
        }
      }
    });
    expect(Math.min(admitted, foretold)).toBeGreaterThan(2);
  });

  test("reports a denial that a later webhook's container brings", async () => {
    const greedy = { name: 'proxy', image: 'proxy', resources: { limits: { memory: '2Gi' } } };
    const addProxy = ({ spec }) => spec.containers.push(greedy);
    const counts = await withLaterWebhook(cluster, addProxy, () =>
      tallyOf('a later webhook', (tally) => compare(SCALED, 'a pod', pod(), tally)),
    );
    expect(counts).toEqual({ admitted: 0, denied: 1, foretold: 1 });
  });

  test("counts another step's denial of an audited sidecar, once, and creates the pod without it", async () => {
    const created = await cluster.create(pod(), 'all-clear-steps');
    expect(created.spec.initContainers).toBeUndefined();
    const series = 'step="all-clear-1-sidecar",namespace="all-clear-steps",scope="step",effect="deny"';
    expect(await eventually('the count', () => sample(webhook, `patchbay_audit_results_total{${series}}`))).toBe(1);
  });
});
