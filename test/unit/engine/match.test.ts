import { entryForNamespace } from '../../../mutators/shared/by-namespace.ts';
import { admit } from '../../../src/engine/admit.ts';
import { matchesGlob } from '../../../src/kube/glob.ts';
import { chainOf, marker } from '../../support/custom-steps.ts';
import { pod, requestFor } from '../../support/requests.ts';

const lookup = { namespace: (name) => ({ metadata: { name, labels: { tier: 'gold' } } }) };
const web = pod({}, { labels: { app: 'web' }, annotations: { logs: 'true' } });
const handles = [{ resources: ['pods'], operations: ['CREATE', 'UPDATE', 'DELETE'] }];

async function reportOf(step, request = requestFor(web), now = '2027-02-28T23:59:59Z') {
  const config = chainOf(marker('m', step, { handles, validate() {} }));
  return (await admit(config, request, { lookup, now: new Date(now) })).steps[0];
}

test.each(
  [
    { namespaces: ['other', 'sh*'] },
    { namespaceSelector: { matchLabels: { tier: 'gold' } } },
    { objectSelector: { matchExpressions: [{ key: 'constructor', operator: 'DoesNotExist' }] } },
    { objectSelector: { matchExpressions: [{ key: 'absent', operator: 'NotIn', values: ['a'] }] } },
    { annotations: { logs: '*' } },
    { names: ['other', 'a*'] },
    { users: ['d*'], groups: ['system:authenticated'] },
    { when: 'object.metadata.labels.app == "web"' },
    [{ when: 'object.absent' }, { namespaces: ['shop'] }],
  ].map((match) => [match]),
)('%j matches', async (match) => {
  expect((await reportOf({ match })).outcome).toBe('changed');
});

test.each([
  [{ namespaces: ['team-*'] }, 'namespaces wants team-*, and saw "shop"'],
  [
    { namespaces: ['shop'], namespaceSelector: { matchLabels: { tier: 'free' } } },
    'namespaceSelector wants tier=free, and saw "gold"',
  ],
  [
    { objectSelector: { matchExpressions: [{ key: 'toString', operator: 'Exists' }] } },
    'objectSelector wants toString, and saw nothing',
  ],
  [{ annotations: { logs: 'false' } }, 'annotations wants logs="false", and saw "true"'],
  [{ names: ['nightly-*'] }, 'names wants nightly-*, and saw "app"'],
  [{ groups: ['ops'] }, 'groups wants ops, and saw ["system:authenticated"]'],
  [[{ users: ['root'] }, { when: '1 > 2' }], 'users wants root, and saw "dev"; when: 1 > 2 is false'],
])('%j does not match, and says why', async (match, reason) => {
  const report = await reportOf({ match });
  expect([report.outcome, report.reason]).toEqual(['unmatched', reason]);
});

test.each([
  [{ generateName: 'nightly-' }, true],
  [{ name: 'nightly-x7k2p', generateName: 'nightly-' }, true],
  [{ generateName: 'web-' }, false],
  [{}, false],
])('names holds for %j, in match, except and enforceIn: %s', async (metadata, holds) => {
  const request = requestFor({ ...pod(), metadata });
  for (const entry of [{ names: ['nightly-*'] }, { names: ['nightly-'] }]) {
    const outcomeOf = async (step) => (await reportOf(step, request)).outcome;
    expect(await outcomeOf({ match: entry })).toBe(holds ? 'changed' : 'unmatched');
    expect(await outcomeOf({ except: entry })).toBe(holds ? 'exempt' : 'changed');
    expect(await outcomeOf({ mode: 'audit', enforceIn: entry })).toBe(holds ? 'changed' : 'audited');
  }
});

test('an exception ends at 00:00 UTC on its day', async () => {
  const except = [{ namespaces: ['shop'], reason: 'migrating', until: '2027-03-01' }];
  expect((await reportOf({ except })).reason).toBe('except[0] holds by namespaces (shop) until 2027-03-01: migrating');
  expect((await reportOf({ except }, undefined, '2027-03-01T00:00:00Z')).outcome).toBe('changed');
});

test('an erroring match fails the step; an erroring except does not exempt', async () => {
  expect((await reportOf({ match: { when: 'object.absent' } })).outcome).toBe('failed');
  expect((await reportOf({ match: { when: 'object.kind' } })).reason).toMatch(/not true or false/);
  expect((await reportOf({ except: { when: 'object.absent' } })).outcome).toBe('changed');
  expect((await reportOf({ match: { when: 'object.absent' }, except: { namespaces: ['shop'] } })).outcome).toBe(
    'exempt',
  );
});

test('on UPDATE old or new may match, but both must be exempt; DELETE looks at the old object', async () => {
  const entry = { objectSelector: { matchLabels: { app: 'web' } } };
  for (const request of [requestFor(pod(), { oldObject: web }), requestFor(web, { oldObject: pod() })]) {
    expect((await reportOf({ match: entry }, request)).outcome).toBe('changed');
    expect((await reportOf({ except: entry }, request)).outcome).toBe('changed');
  }
  expect((await reportOf({ except: entry }, requestFor(web, { oldObject: web }))).outcome).toBe('exempt');
  expect((await reportOf({ match: entry }, requestFor(null, { oldObject: web }))).outcome).toBe('unchanged');
  expect((await reportOf({ match: entry }, requestFor(null, { oldObject: pod() }))).outcome).toBe('unmatched');
});

test.each([
  ['*', '', true],
  ['a*a', 'a', false],
  ['a*b*c', 'a-b-b-c', true],
  ['*ab*b', 'ab', false],
  ['team-*', 'my-team-a', false],
])('the glob %s against "%s" gives %s', (glob, text, expected) => {
  expect(matchesGlob(glob, text)).toBe(expected);
});

test('in a map by namespace an exact name wins, then the longest glob', () => {
  const map = { '*': 1, 'team-*': 2, 'team-a': 3 };
  expect(['team-a', 'team-b', 'constructor'].map((name) => entryForNamespace(map, name))).toEqual([3, 2, 1]);
});
