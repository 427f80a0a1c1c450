import fc from 'fast-check';
import { findCycle, isUnder, rewriteImage } from '../../../mutators/images/rewrite.ts';
import { parseImagePrefix, parseImageReference } from '../../../src/kube/image-reference.ts';
import { holds } from '../../support/property.ts';

const DIGEST = `@sha256:${'0123456789abcdef'.repeat(4)}`;

test.each([
  ['nginx', 'docker.io/library/nginx', ''],
  ['nginx:5000', 'docker.io/library/nginx', ':5000'],
  ['team/tool:2', 'docker.io/team/tool', ':2'],
  ['docker.io/nginx', 'docker.io/library/nginx', ''],
  ['index.docker.io/library/nginx:1', 'docker.io/library/nginx', ':1'],
  ['localhost', 'docker.io/library/localhost', ''],
  ['localhost/a', 'localhost/a', ''],
  ['localhost:5000/a', 'localhost:5000/a', ''],
  ['reg:5000/a/b:1', 'reg:5000/a/b', ':1'],
  ['[2001:db8::1]:5000/a:1', '[2001:db8::1]:5000/a', ':1'],
  ['odd_host.example/a:1', 'odd_host.example/a', ':1'],
  ['Registry.Example/a:RC_1', 'registry.example/a', ':RC_1'],
  ['Registry/a', 'Registry/a', ''],
  [`a${DIGEST}`, 'docker.io/library/a', DIGEST],
  [`reg:5000/a:1${DIGEST}`, 'reg:5000/a', `:1${DIGEST}`],
])('%s is %s', (text, name, version) => {
  expect(parseImageReference(text)).toEqual({ name, version });
});

test.each(
  [
    '',
    'Nginx',
    'nginx:',
    'nginx:1:2',
    'nginx@sha256:abc',
    ' nginx',
    'nginx\n',
    'a//b',
    'reg.example/a/',
    'reg.example/shop/../a',
    'https://reg.example/a',
    'reg.example@other.example/a',
    'reg.example:x/a',
    'doc\u212Aer.io/a',
    `reg.example/${'a'.repeat(256)}`,
    `${'a-'.repeat(500)}!`,
    'a'.repeat(5_000_000),
  ].map((text) => [text.slice(0, 40), text]),
)('%j is no reference', (_, text) => {
  expect(parseImageReference(text)).toEqual({ problem: expect.any(String) });
});

test.each([
  ['nginx', 'docker.io/library/nginx'],
  ['bitnami/', 'docker.io/bitnami'],
  ['docker.io/bitnami', 'docker.io/bitnami'],
  ['index.docker.io/', 'docker.io'],
  ['localhost:5000', 'localhost:5000'],
  ['[2001:db8::1]:5000', '[2001:db8::1]:5000'],
])('the prefix %s is %s', (text, prefix) => {
  expect(parseImagePrefix(text)).toBe(prefix);
});

const piece = fc.constantFrom(...'a B 0 . - _ / / : @ [ ] * é'.split(' '), 'docker.io', 'localhost', ':5000', DIGEST);
const anyText = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: 'binary' }));

test('any text gives a problem, or a reference that reads back as itself', () => {
  holds(
    fc.property(anyText, (text) => {
      const image = parseImageReference(text);
      if ('problem' in image) return expect(image.problem).toMatch(/^[^\n]{10,300}$/);
      expect(text.endsWith(image.version)).toBe(true);
      expect(parseImageReference(image.name + image.version)).toEqual(image);
    }),
    3000,
  );
});

test('any text gives a problem, or a prefix that covers the images below it', () => {
  holds(
    fc.property(anyText, (text) => {
      const prefix = parseImagePrefix(text);
      if (typeof prefix !== 'string') return expect(prefix.problem).toMatch(/^[^\n]{10,300}$/);
      expect(parseImagePrefix(prefix)).toBe(prefix);
      expect(isUnder(parseImageReference(`${prefix}/a/b:1`).name, prefix)).toBe(true);
    }),
    3000,
  );
});

const path = (minLength) =>
  fc
    .tuple(
      fc.constantFrom('docker.io', 'a.example', 'b.example'),
      fc.array(fc.constantFrom('x', 'y', 'library'), { minLength, maxLength: minLength + 2 }),
    )
    .map((parts) => parts.flat().join('/'));
const rules = fc.uniqueArray(fc.record({ from: fc.oneof(path(0), path(0), fc.constant('*')), to: path(0) }), {
  selector: ({ from }) => from,
  maxLength: 5,
});

test('rules without a cycle move an image once and for all, and keep its tag and digest', () => {
  holds(
    fc.property(rules, path(1), (list, name) => {
      fc.pre(!findCycle(list));
      const moved = rewriteImage(`${name}:1${DIGEST}`, list);
      if (typeof moved !== 'string') return expect(moved.problem).toBe('nothing would be left of its path');
      expect(parseImageReference(moved).version).toBe(`:1${DIGEST}`);
      expect(rewriteImage(moved, list)).toBe(moved);
    }),
    3000,
  );
});
