import { warningLines } from '../../../src/engine/notices.ts';
import { KNOWN_WORKLOADS } from '../../../src/kube/model/overlay/workloads.ts';
import { groupKindOf } from '../../../src/kube/kinds.ts';
import { effectOf } from '../../../src/preview/effect.ts';
import { admitCreation } from '../../../src/simulate/creation.ts';
import { clusterOf } from '../../support/calls.ts';
import { configOf, pod } from '../../support/requests.ts';
import { customWorkloads, ephemeralVolume, kubernetesWorkloads, specWith, TRAINER } from '../../support/workloads.ts';

const IMAGES = { mutator: 'images', options: { allowed: ['good.example'] } };
const TEAM = { mutator: 'labels', options: { labels: { team: 'a' } } };
const CLASSES = { mutator: 'storage-class', options: { default: 'fast', allowed: ['fast'] } };
const [GOOD, BAD] = [specWith('good.example/app'), specWith('bad.example/app')];

const everyKind = (spec) => ({ ...kubernetesWorkloads('web', spec), ...customWorkloads('web', spec) });
const trainer = (workers) => ({ ...everyKind(GOOD).Trainer, spec: { workers } });

async function previewed(steps, object, kinds = [TRAINER]) {
  const config = await configOf(steps, { annotate: false, workloads: { kinds } });
  const effect = effectOf(config, object, admitCreation(config, object, { namespace: 'shop', cluster: clusterOf() }));
  return { ...effect, warnings: warningLines(effect.notices) };
}

describe('workload kinds', () => {
  test('each has a case here', () => {
    expect(Object.values(everyKind(GOOD)).map(groupKindOf).sort()).toEqual(
      [...Object.keys(KNOWN_WORKLOADS), 'Trainer.example.com'].sort(),
    );
  });

  test.each(Object.keys(everyKind(GOOD)))('the pods of a %s are judged', async (kind) => {
    expect(await previewed([IMAGES], everyKind(GOOD)[kind])).toMatchObject({ allowed: true, warnings: [] });
    expect((await previewed([IMAGES], everyKind(BAD)[kind])).message).toMatch(/^step images: image "bad.example\/app"/);
  });

  test('a denial names the one of several templates, in a list or a map', async () => {
    const [good, bad] = [GOOD, BAD].map((spec) => ({ template: { spec } }));
    expect((await previewed([IMAGES], trainer([good, bad]))).message).toMatch(/^spec.workers\[1\].template: step/);
    expect((await previewed([IMAGES], trainer({ a: bad, b: good }))).message).toMatch(/^spec.workers.a.template: step/);
  });

  test('edits go into every template, but not into a Knative Service, which would refuse many', async () => {
    const worker = { template: { spec: GOOD } };
    const edited = { template: { metadata: { labels: { team: 'a' } }, spec: GOOD } };
    expect((await previewed([TEAM], trainer([worker, worker]))).object.spec.workers).toEqual([edited, edited]);
    const { Service } = everyKind({ timeoutSeconds: 5, containers: [{ image: 'app' }] });
    expect(await previewed([TEAM], Service)).toMatchObject({ object: Service, steps: [{ outcome: 'changed' }] });
    expect((await previewed([TEAM], Service)).object).toBe(Service);
  });

  test('pods that were not simulated bring a warning, where a step would take them', async () => {
    expect((await previewed([IMAGES], everyKind(BAD).Trainer, [])).warnings).toEqual([
      "patchbay: its pods were not simulated: spec.workers[0].template looks like a pod template; declare it in the config's workloads.kinds",
    ]);
    expect((await previewed([CLASSES], everyKind(BAD).Trainer, [])).warnings).toEqual([]);
    for (const spec of [undefined, { containers: 5 }, { containers: [null] }, { ...GOOD, volumes: {} }]) {
      const { allowed, warnings } = await previewed([IMAGES], trainer([{ template: { spec } }, null]));
      expect([allowed, ...warnings]).toEqual([true, expect.stringMatching(/not simulated: spec.workers\[0\]/)]);
    }
  });

  test('declaring a built-in kind replaces its templates', async () => {
    const kinds = [{ apiResource: 'rollouts.argoproj.io', kind: 'Rollout', templates: ['/spec/other'] }];
    const rollout = { ...everyKind(GOOD).Rollout, spec: { other: { spec: BAD } } };
    expect((await previewed([IMAGES], rollout, kinds)).allowed).toBe(false);
  });

  test.each([
    [[{ ...TRAINER, apiResource: 'trainers' }], 'write its plural and group'],
    [[{ ...TRAINER, apiResource: 'ingresses.networking.k8s.io' }], "Kubernetes' own groups"],
    [[{ ...TRAINER, templates: ['spec.template'] }], 'write it like /spec/template'],
    [[{ ...TRAINER, templates: ["/spec/it's"] }], 'write it like /spec/template'],
    [[{ ...TRAINER, templates: [] }], 'is an empty list'],
    [[TRAINER, TRAINER], 'is declared twice'],
  ])('%j is refused', async (kinds, message) => {
    await expect(configOf([], { workloads: { kinds } })).rejects.toThrow(message);
  });
});

describe('the claim of a generic ephemeral volume', () => {
  const spec = specWith('app', { volumes: [ephemeralVolume('scratch', 'gold')] });

  test.each([pod(spec), everyKind(spec).CronJob, everyKind(spec).Trainer])('is judged for a $kind', async (object) => {
    expect((await previewed([CLASSES], object)).message).toMatch(/^claim of volume scratch: step storage-class: /);
  });

  test('is judged where a step has added the volume', async () => {
    const adding = { mutator: 'patch', options: { defaults: { spec: { volumes: spec.volumes } } } };
    expect((await previewed([adding, CLASSES], everyKind(GOOD).Job)).message).toMatch(/^claim of volume scratch/);
  });

  test('keeps its changes out of the manifest', async () => {
    const object = pod(specWith('app', { volumes: [ephemeralVolume('scratch')] }));
    const effect = await previewed([CLASSES], object);
    expect(effect.steps).toMatchObject([{ outcome: 'changed' }]);
    expect(effect.object).toBe(object);
  });
});
