// The annotation patchbay.k8s/revision. test/e2e/revision.test.ts has what `scan` makes of it.
import * as z from 'zod';
import { admit } from '../../../src/engine/admit.ts';
import { podCreation } from '../../../src/engine/handles.ts';
import { recordedRevisions } from '../../../src/engine/record.ts';
import { managedFieldsFor } from '../../../src/kube/managed-fields.ts';
import { requestFor as simulatedRequest } from '../../../src/simulate/requests.ts';
import { compileStep } from '../../../src/steps/compile.ts';
import { failuresOf } from '../../../src/testing/compare.ts';
import { configMap } from '../../support/objects.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';
import { REVISION } from '../../support/revision.ts';

const labels = (options, step) => ({ mutator: 'labels', options, ...step });
const agent = (options, container) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: 'example.com/agent:1', ...container }], ...options },
});
const TEAM = labels({ labels: { team: 'a' } });

function sent(object) {
  return { ...object, metadata: { ...object.metadata, managedFields: managedFieldsFor(object, 'client') } };
}

async function admitted(steps, { object = pod(), top, request, annotations } = {}) {
  const lookup = { namespace: (name) => ({ metadata: { name, annotations } }) };
  const verdict = await admitKeepingPromises(await configOf(steps, top), requestFor(sent(object), request), { lookup });
  expect(verdict.allowed).toBe(true);
  return verdict.object;
}
const revisionOf = async (...args) => (await admitted(...args)).metadata.annotations?.[REVISION];

test('a changed pod gets an entry for each step that applied, whether or not it changed anything', async () => {
  const steps = [
    TEAM,
    { mutator: 'privileged' },
    labels({ labels: { b: 'b' } }, { name: 'elsewhere', match: { namespaces: ['other'] } }),
    labels({ labels: { c: 'c' } }, { name: 'audited', mode: 'audit' }),
  ];
  expect([...recordedRevisions(await admitted(steps))]).toMatchObject([
    ['labels', { added: 1, replaced: 0 }],
    ['privileged', { edits: 0, added: 0, replaced: 0 }],
  ]);
});

test('it never causes a patch alone', async () => {
  for (const annotations of [undefined, { [REVISION]: 'labels=1.1.1' }, { [REVISION]: 'nonsense' }]) {
    const request = requestFor(sent(pod({}, { labels: { team: 'a' }, annotations })));
    expect((await admit(await configOf([TEAM]), request)).patch).toEqual([]);
  }
});

test('only a new pod gets it, and only from a real request', async () => {
  const steps = [labels({ ...TEAM.options, apiResources: ['pods', 'configmaps'], operations: ['CREATE', 'UPDATE'] })];
  const simulated = simulatedRequest({ operation: 'CREATE', object: pod(), namespace: 'shop' });
  const objects = [
    await admitted(steps, { object: configMap('settings') }),
    await admitted(steps, { request: { operation: 'UPDATE', oldObject: pod() } }),
    (await admit(await configOf(steps), simulated)).object,
  ];
  for (const { metadata } of objects) expect(metadata.annotations).toEqual({ 'patchbay.k8s/applied': 'labels' });
  expect(await revisionOf(steps, { top: { annotate: false } })).toBeUndefined();
});

test('a pod that has room for the names alone gets those', async () => {
  const { metadata } = await admitted([TEAM], { object: pod({}, { annotations: { a: 'x'.repeat(256 * 1024 - 40) } }) });
  expect(Object.keys(metadata.annotations)).toEqual(['a', 'patchbay.k8s/applied']);
});

test("no step writes it, and a client's is replaced", async () => {
  const forging = labels({ annotations: { [REVISION]: 'forged=1.1.1' }, overwrite: true }, { name: 'forging' });
  expect(await revisionOf([forging])).toBeUndefined();
  expect([...recordedRevisions(await admitted([TEAM, forging])).keys()]).toEqual(['labels', 'forging']);
  const copy = await admitted([TEAM], {
    object: pod({}, { annotations: { [REVISION]: 'labels=1.1.1,forged=1.1.1' } }),
  });
  expect(copy.metadata.annotations[REVISION]).toBe(await revisionOf([TEAM]));
  expect(recordedRevisions(copy)).toBeUndefined();
});

test("reinvocation keeps the first call's entries, and adds those of steps that now match", async () => {
  const config = await configOf([
    { mutator: 'resources', options: { limits: { memory: '1Gi' } } },
    { ...TEAM, match: { objectSelector: { matchLabels: { mesh: 'on' } } } },
  ]);
  const first = structuredClone((await admit(config, requestFor(sent(pod())))).object);
  const entry = recordedRevisions(first).get('resources');
  first.metadata.labels = { mesh: 'on' };
  first.spec.containers.push({ name: 'proxy', image: IMAGE });
  const second = await admitKeepingPromises(config, requestFor(first));
  expect([...recordedRevisions(second.object)]).toEqual([
    ['resources', { ...entry, isPartial: true }],
    ['labels', expect.objectContaining({ added: 1 })],
  ]);
});

test.each([
  ['the order of keys', (one) => [[labels({ labels: one ? { a: 'a', b: 'b' } : { b: 'b', a: 'a' } })]]],
  ["another namespace's entry", (one) => [[{ ...TEAM, except: [{ namespaces: [one ? 'a' : 'b'] }] }]]],
  ["another namespace's name", (one) => [[{ ...TEAM, match: { namespaces: ['shop', one ? 'a' : 'b'] } }]]],
  [
    "another namespace's value",
    (one) => [
      [labels({ labels: { team: '${{ values.teams[request.namespace] }}' } })],
      { top: { values: { teams: { shop: 'a', other: one ? 'b' : 'c' } } } },
    ],
  ],
  ["the pod's name", (one) => [[TEAM], { object: pod({}, { name: one ? 'a' : 'b' }) }]],
])('it does not depend on %s', async (_what, argumentsFor) => {
  expect(await revisionOf(...argumentsFor(true))).toBe(await revisionOf(...argumentsFor(false)));
});

describe('no guess at a secret that the pod does not show can be tested against it', () => {
  // The app has its own, so the step's is not written.
  const env = ['DB_PASSWORD', 'DB', 'LEVEL'].map((name) => ({ name, value: 'own' }));
  const object = pod({ containers: [{ name: 'app', image: IMAGE, env }] });
  const giving = (name, value) => [agent({ env: [{ name, value }] })];

  test.each([
    ['a variable with the name of one', (pin) => [giving('DB_PASSWORD', pin), { object }]],
    ['a URL with a password', (pin) => [giving('DB', `postgres://app:${pin}@db`), { object }]],
    [
      'a value for such a variable',
      (pin) => [giving('DB_PASSWORD', '${{ values.db }}'), { object, top: { values: { db: pin } } }],
    ],
    [
      'a value with the name of one',
      (pin) => [giving('DB', '${{ values.token }}'), { object, top: { values: { token: pin } } }],
    ],
    [
      'a URL among the values',
      (pin) => [giving('DB', '${{ values.db }}'), { object, top: { values: { db: `pg://a:${pin}@db` } } }],
    ],
    [
      "another team's value",
      (pin) => [
        giving('A', '${{ values.db[object.metadata.name] }}'),
        { top: { values: { db: { app: 'a', other: pin } } } },
      ],
    ],
    [
      "another user's token",
      (pin) => [
        giving('A', '${{ values.tokens[request.userInfo.username] }}'),
        { top: { values: { tokens: { dev: 'a', other: pin } } } },
      ],
    ],
    ["an exemption's annotation", (pin) => [[{ ...TEAM, except: [{ annotations: { bypass: pin } }] }]]],
    ["an exemption's condition", (pin) => [[{ ...TEAM, except: [{ when: `object.metadata.name == '${pin}'` }] }]]],
    ["the namespace's annotation", (pin) => [[TEAM], { annotations: { 'example.com/token': pin } }]],
  ])('%s', async (_what, argumentsFor) => {
    const revision = await revisionOf(...argumentsFor('4711'));
    expect(revision).toBeDefined();
    expect(await revisionOf(...argumentsFor('4712'))).toBe(revision);
  });

  test("a module's option, whatever its name", async () => {
    const mutate = (draft) => void (draft.metadata.labels = { signed: 'yes' });
    const mutator = { name: 'signer', handles: [podCreation], options: z.any(), mutate };
    const revisionWith = async (options) => {
      const steps = [compileStep({ mutator: './signer.js', options }, mutator, () => {})];
      const { object } = await admit({ ...(await configOf([TEAM])), steps }, requestFor(pod()));
      return object.metadata.annotations[REVISION];
    };
    expect(await revisionWith({ salt: 'a1', pin: 4711 })).toBe(await revisionWith({ salt: 'b2', pin: 4712 }));
  });

  test('but one that the pod shows does count', async () => {
    const optionsWith = async (pin) =>
      recordedRevisions(await admitted(giving('DB_PASSWORD', pin))).get('sidecar').options;
    expect(await optionsWith('4711')).not.toBe(await optionsWith('4712'));
  });
});

test('`patchbay test` ignores it in an expectation that was copied from a running pod', () => {
  const annotated = (annotations) => pod({}, { annotations: { 'patchbay.k8s/applied': 'labels', ...annotations } });
  const observed = { allowed: true, warnings: [], steps: [], input: pod(), object: annotated() };
  for (const key of ['object', 'contains'])
    expect(failuresOf({ [key]: annotated({ [REVISION]: 'labels=1.1.1' }) }, observed)).toEqual([]);
});
