import { admit } from '../../../src/engine/admit.ts';
import { ephemeralContainers, podCreation } from '../../../src/engine/handles.ts';
import { chainOf, marker, outcomes, stepOf } from '../../support/custom-steps.ts';
import { deployment } from '../../support/objects.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';

const APPLIED = 'patchbay.k8s/applied';

const setter = (name, value) => stepOf(name, { mutate: (draft) => void (draft.spec.schedulerName = value) });

const editsThen = (name, end, step) =>
  stepOf(name, {
    step,
    mutate(draft, _, context) {
      draft.spec.containers[0].image = 'half-done';
      return end(context);
    },
  });

const boom = () => {
  throw new RangeError('saw hunter2');
};

describe('order and reinvocation', () => {
  test('the later step wins, and that is a fixed point', async () => {
    const verdict = await admitKeepingPromises(chainOf(setter('a', 'first'), setter('b', 'second')), requestFor(pod()));
    expect(verdict.object.spec.schedulerName).toBe('second');
  });

  test('an earlier step runs again on what a later one added', async () => {
    const fill = stepOf('fill', {
      mutate: ({ spec }) => spec.containers.forEach((container) => (container.tty = true)),
    });
    const add = stepOf('add', {
      step: { options: { name: 'extra', image: IMAGE } },
      mutate: ({ spec }, container) => spec.containers.length === 1 && spec.containers.push(container),
    });
    const { object } = await admitKeepingPromises(chainOf(fill, add), requestFor(pod()));
    expect(object.spec.containers.map(({ tty }) => tty)).toEqual([true, true]);
    expect(add.options()).toEqual({ name: 'extra', image: IMAGE });
  });

  test('a step that matches only after a later one still runs', async () => {
    const config = chainOf(marker('a', { match: { objectSelector: { matchLabels: { b: 'yes' } } } }), marker('b'));
    const { object } = await admitKeepingPromises(config, requestFor(pod()));
    expect(object.metadata.annotations[APPLIED]).toBe('a,b');
  });

  test('a chain that never settles is denied, naming the restless steps', async () => {
    const grow = stepOf('grow', { mutate: ({ spec }) => void (spec.priority = (spec.priority ?? 0) + 1) });
    const verdict = await admit(chainOf(marker('calm'), grow), requestFor(pod()));
    expect(verdict).toMatchObject({ allowed: false, patch: [] });
    expect(verdict.message).toMatch(/not settled after 5 rounds.* steps grow keep/);
  });
});

describe('a step that ends early leaves no edit', () => {
  test('a throw denies by default, naming the step; the summary leaves the message out', async () => {
    const verdict = await admit(chainOf(marker('a'), editsThen('broken', boom), marker('b')), requestFor(pod()));
    expect(verdict).toMatchObject({ allowed: false, code: 403, message: 'step broken failed: saw hunter2', patch: [] });
    expect(outcomes(verdict)).toEqual(['changed', 'failed', 'skipped']);
    expect(verdict.steps[1].summary).toBe('it threw RangeError');
  });

  test.each([
    ['a throw with onError: skip', boom, 'failed'],
    ['a skip', (context) => context.skip('not today'), 'skipped'],
    ['a promise', () => Promise.reject(new Error('late')), 'failed'],
  ])('%s', async (_, end, outcome) => {
    const verdict = await admit(chainOf(editsThen('broken', end, { onError: 'skip' }), marker('b')), requestFor(pod()));
    expect(outcomes(verdict)).toEqual([outcome, 'changed']);
    expect(verdict.object.spec).toEqual(pod().spec);
    expect(verdict.warnings).toHaveLength(outcome === 'failed' ? 1 : 0);
  });

  test('a failure in a later round undoes the edit of the first', async () => {
    const fickle = marker('fickle', {
      onError: 'skip',
      options: { value: '${{ "b" in object.metadata.labels ? object.absent : 1 }}' },
    });
    const verdict = await admitKeepingPromises(chainOf(fickle, marker('b')), requestFor(pod()));
    expect(outcomes(verdict)).toEqual(['failed', 'changed']);
    expect(verdict.object.metadata).toMatchObject({ annotations: { [APPLIED]: 'b' } });
    expect(verdict.object.metadata.labels).toEqual({ b: 'yes' });
  });

  test("a mutator's own catch does not undo its denial", async () => {
    const swallow = (context) => {
      try {
        context.deny('no', 429);
      } catch {
        context.warn('caught');
      }
    };
    expect(await admit(chainOf(editsThen('a', swallow)), requestFor(pod()))).toMatchObject({
      allowed: false,
      code: 429,
    });
  });

  test.each([NaN, 1n, () => 1, new Date(0), new Map(), [undefined]].map((value) => [value]))(
    '%p is not JSON',
    async (value) => {
      expect((await admit(chainOf(setter('a', value)), requestFor(pod()))).message).toMatch(
        /step a failed: .* not JSON/,
      );
    },
  );
});

describe('the applied annotation', () => {
  test('merges with an earlier invocation, in chain order', async () => {
    const object = pod({}, { labels: { b: 'yes' }, annotations: { [APPLIED]: 'b,forged' } });
    const verdict = await admit(chainOf(marker('a'), marker('b')), requestFor(object));
    expect(verdict.object.metadata.annotations[APPLIED]).toBe('a,b');
  });

  const forged = { annotations: { [APPLIED]: 'forged' } };
  test.each([
    ['labels', { ...forged, overwrite: true }],
    ['patch', { overrides: { metadata: forged } }],
    ['patch', { remove: ['/metadata/annotations'] }],
    ['patch', { remove: ['/metadata/annotations/patchbay.k8s~1applied'] }],
  ])('is not for %s with %j to write', async (mutator, options) => {
    for (const annotate of [true, false]) {
      const config = await configOf([{ mutator, options }], { annotate });
      for (const object of [pod(), pod({}, { annotations: { [APPLIED]: 'earlier' } })]) {
        const verdict = await admit(config, requestFor(object));
        expect([verdict.patch, outcomes(verdict)]).toEqual([[], ['unchanged']]);
      }
    }
  });

  test('cannot reach pods through their template', async () => {
    const options = {
      apiResources: ['deployments.apps'],
      podTemplate: true,
      overrides: { spec: { template: { metadata: forged } } },
    };
    const { patch } = await admit(await configOf([{ mutator: 'patch', options }]), requestFor(deployment('web')));
    expect(patch).toEqual([]);
  });

  test("keeps an earlier invocation's names when a module replaces all of the metadata", async () => {
    const wipe = stepOf('wipe', { mutate: (draft) => void (draft.metadata = { name: 'app', labels: { a: 'yes' } }) });
    const object = pod({}, { labels: { a: 'yes' }, annotations: { [APPLIED]: 'a', note: 'x' } });
    const verdict = await admitKeepingPromises(chainOf(marker('a'), wipe), requestFor(object));
    expect(verdict.object.metadata.annotations).toEqual({
      [APPLIED]: 'a,wipe',
      'patchbay.k8s/revision': expect.any(String),
    });
  });

  test('never causes a patch alone, and decides nothing', async () => {
    expect((await admit(chainOf(marker('a')), requestFor(pod({}, { labels: { a: 'yes' } })))).patch).toEqual([]);
    expect(
      outcomes(await admit(chainOf(marker('a')), requestFor(pod({}, { annotations: { [APPLIED]: 'a' } })))),
    ).toEqual(['changed']);
  });

  test.each([
    ['turned off', { annotate: false }, pod(), {}],
    ['past the size limit', {}, pod({}, { annotations: { big: 'x'.repeat(256 * 1024 - 3) } }), {}],
    ['on a subresource', {}, pod(), { oldObject: pod(), subResource: 'ephemeralcontainers' }],
  ])('is left out when %s', async (_, settings, object, request) => {
    const config = { ...chainOf(marker('a', {}, { handles: [podCreation, ephemeralContainers] })), ...settings };
    const { patch } = await admit(config, requestFor(object, request));
    expect(patch).toEqual([{ op: 'add', path: '/metadata/labels', value: { a: 'yes' } }]);
  });
});

describe('phases', () => {
  const judge = (name) =>
    stepOf(name, { validate: (object, _, { deny }) => object.metadata.labels?.a || deny('unlabelled') });

  test('validate sees the mutated object, and every denial is told', async () => {
    const config = chainOf(judge('x'), marker('a'), judge('y'));
    expect((await admit(config, requestFor(pod()))).allowed).toBe(true);
    expect(await admit(config, requestFor(pod()), { phase: 'validate' })).toMatchObject({
      message: 'step x: unlabelled; step y: unlabelled',
      patch: [],
    });
  });

  test('validate can rehearse the chain, past a step that denies', async () => {
    let rehearsed;
    const asker = stepOf('asker', { validate: (object, _, { rehearse }) => void (rehearsed = rehearse(object)) });
    const config = chainOf(
      editsThen('no', ({ deny }) => deny('no')),
      marker('a'),
      marker('b', { mode: 'audit' }),
      asker,
    );
    await admit(config, requestFor(pod()), { phase: 'validate' });
    expect(rehearsed).toEqual(pod({}, { labels: { a: 'yes' } }));
  });

  test('a step that does not handle the request says so', async () => {
    const { steps } = await admit(chainOf(marker('a')), requestFor({ apiVersion: 'apps/v1', kind: 'Deployment' }));
    expect(steps[0].reason).toBe('it does not handle CREATE deployments.apps');
  });
});

describe('lookups', () => {
  const reader = stepOf('reader', {
    needs: ['namespace'],
    step: { onError: 'skip' },
    mutate: (_, __, { namespace }) => namespace,
  });
  const lookup = { namespace: () => Promise.reject(new Error('connection refused')) };

  test('a failed one fails only the steps that read it', async () => {
    const verdict = await admit(chainOf(reader, marker('a')), requestFor(pod()), { lookup });
    expect(outcomes(verdict)).toEqual(['failed', 'changed']);
    expect(verdict.steps[0].reason).toBe('could not read the namespace (connection refused)');
  });

  test('none is made unless a step that takes the request needs it', async () => {
    const names = [];
    await admit(chainOf(marker('a')), requestFor(pod()), { lookup: { namespace: (name) => void names.push(name) } });
    expect(names).toEqual([]);
  });
});

test('warnings stay on one line, and are not repeated by later rounds', async () => {
  const warner = stepOf('warner', { mutate: (_, __, { warn }) => warn('a\nb\u001b[2J') });
  expect((await admit(chainOf(warner, marker('a')), requestFor(pod()))).warnings).toEqual([
    'patchbay: warner: a\\u000ab\\u001b[2J',
  ]);
});
