import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const ID = '0123456789abcdef'.repeat(4);

const load = (options) => configOf([{ mutator: 'images', options }]);
const rulesOf = (text) => text.split(', ').map((rule) => ({ from: rule.split(' ')[0], to: rule.split(' ')[1] }));

test.each([
  ['docker.io m.example/hub', 'nginx:1', 'm.example/hub/library/nginx:1'],
  ['docker.io m.example/hub', 'localhost:5000/a', 'localhost:5000/a'],
  ['nginx m.example/web', 'index.docker.io/library/nginx', 'm.example/web'],
  ['nginx m.example/web', 'nginx-exporter', 'nginx-exporter'],
  ['bitnami/ docker.io/bitnamilegacy', 'bitnami/redis:7', 'docker.io/bitnamilegacy/redis:7'],
  ['reg.example m.example', 'reg.example:5000/a', 'reg.example:5000/a'],
  ['a.example m.example/a, a.example/team m.example/team', 'a.example/team/x', 'm.example/team/x'],
  ['a.example b.example, b.example c.example', 'a.example/x', 'c.example/x'],
  ['a.example a.example/cache', 'a.example/x', 'a.example/cache/x'],
  ['a.example/old a.example', 'a.example/old/x', 'a.example/x'],
  ['* m.example/all', '[2001:db8::1]:5000/a:1', 'm.example/all/a:1'],
  ['* m.example, quay.io q.example', 'quay.io/x', 'q.example/x'],
  ['* m.example, own.example own.example', 'own.example/x', 'own.example/x'],
  ['docker.io m.example/hub', 'registry-1.docker.io/vendor/cache:7', 'm.example/hub/vendor/cache:7'],
  ['nginx m.example/web', 'registry.hub.docker.com/library/nginx', 'm.example/web'],
  ['registry-1.docker.io m.example/hub', 'nginx', 'm.example/hub/library/nginx'],
  ['registry-1.docker.io docker.io, docker.io m.example', 'registry-1.docker.io/a/b', 'm.example/a/b'],
  ['docker.io m.example', 'registry-1.docker.io.example/a', 'registry-1.docker.io.example/a'],
  ['docker.io m.example', `sha256:${ID}`, `sha256:${ID}`],
  ['* m.example', ID, ID],
  ['docker.io m.example', `nginx@sha256:${ID}`, `m.example/library/nginx@sha256:${ID}`],
])('the rules %s turn %s into %s', async (rules, image, expected) => {
  const request = requestFor(pod({ containers: [{ name: 'app', image }] }));
  const { object } = await admitKeepingPromises(await load({ rewrite: rulesOf(rules) }), request);
  expect(object.spec.containers[0].image).toBe(expected);
});

test.each([
  [{ rewrite: rulesOf('a.example b.example, b.example a.example') }, /rewrite\[0\]: is part of a cycle/],
  [{ rewrite: rulesOf('a.example b.example/x, b.example c.example, c.example/x/y a.example') }, /cycle/],
  [{ rewrite: rulesOf('docker.io b.example, b.example index.docker.io/team') }, /cycle/],
  [{ rewrite: rulesOf('docker.io b.example, b.example registry-1.docker.io') }, /cycle/],
  [{ rewrite: rulesOf('nginx a.example/x, docker.io/library/nginx b.example/x') }, /\[1\].from: .* twice/],
  [{ rewrite: rulesOf('redis docker.io/valkey, valkey docker.io/redis') }, /cycle/],
  [{ rewrite: rulesOf('docker.io mirror') }, /start it with a host/],
  [{ rewrite: rulesOf('docker.io https://m.example') }, /leave out the scheme/],
  [{ rewrite: rulesOf('nginx:1.27 m.example/nginx') }, /leave out the tag/],
  [{ allowed: ['reg.example/*'] }, /takes no "\*"/],
  [{ allowed: ['reg.example/Shop'] }, /"Shop" must be lower-case/],
  [{ allowed: [] }, /would refuse every pod/],
  [{ pullSecrets: ['Not A Name'] }, /pullSecrets\[0\]: "Not A Name" is not a valid name/],
])('%j is refused at load', async (options, message) => {
  await expect(load(options)).rejects.toThrow(message);
});

test.each([
  ['docker.io/vendor', 'registry-1.docker.io/vendor/cache', true],
  ['registry.hub.docker.com', 'nginx', true],
  ['docker.io', `sha256:${ID}`, false],
])('whether %s allows %s', async (prefix, image, allowed) => {
  const request = requestFor(pod({ containers: [{ name: 'app', image }] }));
  expect((await admitKeepingPromises(await load({ allowed: [prefix] }), request)).allowed).toBe(allowed);
});

test('rules may be computed', async () => {
  const rewrite = ['docker.io', 'quay.io'].map((from) => ({ from, to: '${{ request.namespace }}.example' }));
  const request = requestFor(pod({ containers: [{ name: 'app', image: 'team/tool' }] }));
  const { object } = await admitKeepingPromises(await load({ rewrite }), request);
  expect(object.spec.containers[0].image).toBe('shop.example/team/tool');
});
