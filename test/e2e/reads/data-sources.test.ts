// The class of a clone, and of a claim that is restored from a snapshot.
import { describeWithCluster, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { claim, storageClass } from '../../support/objects.ts';
import { installWithOwnAccount } from '../../support/own-account.ts';
import { definitionOf } from '../../support/policies.ts';
import { eventually } from '../../support/processes.ts';

const GROUP = 'snapshot.storage.k8s.io';
const DRIVERS = { standard: 'disks', archive: 'tapes', fast: 'flash', 'old-fast': 'flash' };
const named = (storageClassName) => ({ spec: { storageClassName } });
const onClaims = (options) => ['patch', { apiResources: ['persistentvolumeclaims'], ...options }];
const STEPS = Object.entries({
  plain: ['storage-class', { default: 'fast' }],
  keep: ['storage-class', { default: 'fast', dataSources: 'keep' }],
  limited: ['storage-class', { default: 'fast', allowed: ['fast'] }],
  defaults: onClaims({ defaults: named('fast') }),
  overrides: onClaims({ overrides: named('fast') }),
}).map(([name, [mutator, options]]) => ({
  name,
  mutator,
  options,
  match: { objectSelector: { matchLabels: { step: name } } },
}));

const cloneOf = (name) => ({ dataSource: { kind: 'PersistentVolumeClaim', name } });
const restored = (name) => ({ dataSourceRef: { apiGroup: GROUP, kind: 'VolumeSnapshot', name } });

const definition = (kind, scope) => definitionOf(kind, `${kind.toLowerCase()}s`, GROUP, { scope });

describeWithCluster('a copy of a volume', () => {
  let cluster, namespace, webhook;

  /** Without a driver, it is not bound yet. */
  async function snapshot(name, persistentVolumeClaimName, driver) {
    const object = (kind, fields) => ({ apiVersion: `${GROUP}/v1`, kind, metadata: { name }, ...fields });
    const status = driver && { boundVolumeSnapshotContentName: name };
    const taken = object('VolumeSnapshot', { spec: { source: { persistentVolumeClaimName } }, status });
    await eventually('the snapshot', () => cluster.create(taken, namespace));
    const content = object('VolumeSnapshotContent', { spec: { driver: `example.com/${driver}` } });
    if (driver) await eventually('its content', () => cluster.create(content));
  }

  beforeAll(async () => {
    cluster = await startControlPlane([], { shared: false });
    namespace = await cluster.namespace({ labels: ENFORCE });
    await cluster.create(definition('VolumeSnapshot', 'Namespaced'));
    await cluster.create(definition('VolumeSnapshotContent', 'Cluster'));
    for (const [name, driver] of Object.entries(DRIVERS)) {
      const provisioner = `example.com/${driver}`;
      await cluster.create({ ...storageClass(name, { isDefault: name === 'standard' }), provisioner });
      await cluster.create(claim(name, { storageClassName: name }), namespace);
    }
    const annotations = { 'volume.beta.kubernetes.io/storage-class': 'archive' };
    await cluster.create(claim('beta', {}, { annotations }), namespace);
    await snapshot('unbound', 'archive');
    await snapshot('bound', 'old-fast', 'flash');
    await snapshot('claim-gone', 'gone', 'tapes');
    await snapshot('claim-gone-flash', 'gone', 'flash');
    await snapshot('claim-made-again', 'fast', 'disks');
  });
  afterAll(() => cluster?.stop());

  async function admitted(step, spec) {
    const { body, warnings } = await cluster.dryRun(claim('copy', spec, { labels: { step } }), namespace);
    return [body.spec?.storageClassName ?? body.message, ...warnings];
  }

  describe('with the rights to read its source', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS)));
    afterAll(() => webhook?.remove());

    describe.each(['plain', 'keep', 'defaults'])('under %s', (step) => {
      test.each([
        ...Object.keys(DRIVERS).map((name) => [cloneOf(name), name]),
        [cloneOf('beta'), 'archive'],
        [restored('unbound'), 'archive'],
        [restored('bound'), 'old-fast'],
        [restored('claim-gone'), 'archive'],
        [restored('claim-gone-flash'), 'fast'],
        [restored('claim-made-again'), 'standard'],
        [{ ...cloneOf('archive'), storageClassName: 'old-fast' }, 'old-fast'],
        [{ dataSourceRef: { apiGroup: 'example.com', kind: 'Image', name: 'archive' } }, 'fast'],
      ])('%j gets %s', async (spec, name) => expect(await admitted(step, spec)).toEqual([name]));
    });

    test('dataSources decides where the source is not found', async () => {
      expect(await admitted('plain', cloneOf('none'))).toEqual(['fast', expect.stringContaining('was not found')]);
      expect(await admitted('keep', restored('none'))).toEqual(['standard']);
    });

    test("in place of a class that is not allowed, it gets one of the source's driver, or is denied", async () => {
      expect(await admitted('limited', cloneOf('old-fast'))).toEqual(['fast']);
      expect(await admitted('limited', cloneOf('archive'))).toEqual([expect.stringMatching(/"archive".*not allowed/)]);
    });

    test('an override stands, with a warning only for another driver', async () => {
      expect(await admitted('overrides', cloneOf('old-fast'))).toEqual(['fast']);
      expect(await admitted('overrides', cloneOf('archive'))).toEqual(['fast', expect.stringContaining('Pending')]);
    });
  });

  describe('without them', () => {
    const without = ['persistentvolumeclaims', 'volumesnapshots', 'storageclasses'];
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS, without)));
    afterAll(() => webhook?.remove());

    test.each(['plain', 'defaults'])('%s leaves a copy alone, and needs no read for another claim', async (step) => {
      for (const spec of [cloneOf('archive'), restored('bound')])
        expect(await admitted(step, spec)).toEqual(['standard', expect.stringMatching(/left as it is.*cannot get/)]);
      expect(await admitted(step, {})).toEqual(['fast']);
    });
  });
});
