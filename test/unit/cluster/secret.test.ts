import { X509Certificate } from 'node:crypto';
import { issueAuthority, selfSignedCertificate } from '../../../src/cluster/certificates/issue.ts';
import { canServe, readStored, renew, renewalOf } from '../../../src/cluster/certificates/secret.ts';

const DAY = 86_400_000;
const NOW = Date.UTC(2030, 0);
const wanted = { hosts: ['patchbay.patchbay.svc'], certLifetime: 90 * DAY, caLifetime: 3650 * DAY };
const encode = (text) => Buffer.from(text).toString('base64');
const data = await renew(wanted, wanted, NOW);
const other = await renew(wanted, wanted, NOW);

/** What would be replaced. */
function verdict(secretData, time = NOW, settings = wanted) {
  const renewal = renewalOf(readStored(secretData), settings, time);
  return !renewal ? 'nothing' : renewal.ca ? 'leaf' : 'both';
}

test('a new leaf is for serving, under its CA, with room for slow clocks', () => {
  const { ca, leaf } = readStored(data);
  expect(leaf.issuer).toBe(ca.certificate);
  expect(leaf.certificate).toMatchObject({ hosts: wanted.hosts, issuedAt: NOW, expiresAt: NOW + 90 * DAY });
  expect(leaf.certificate.x509.ca).toBe(false);
  expect(leaf.certificate.x509.keyUsage).toEqual(['1.3.6.1.5.5.7.3.1']);
  expect(canServe(leaf, wanted.hosts, NOW - 3_000_000)).toBe(true);
  expect(canServe(leaf, wanted.hosts, NOW + 90 * DAY)).toBe(false);
});

test('a leaf does not outlive its CA', async () => {
  const { leaf } = readStored(await renew(wanted, { ...wanted, caLifetime: DAY }, NOW));
  expect(leaf.certificate.expiresAt).toBe(NOW + DAY);
});

test.each([
  [59, 'nothing'],
  [60, 'leaf'],
  [2433, 'leaf'],
  [2434, 'both'],
  [4000, 'both'],
  [-1, 'both'],
])('on day %d, %s is renewed', (day, expected) => expect(verdict(data, NOW + day * DAY)).toBe(expected));

test('a shortened lifetime counts at once, a lengthened one from the next renewal', () => {
  expect(verdict(data, NOW + DAY, { ...wanted, certLifetime: DAY })).toBe('leaf');
  expect(verdict(data, NOW + DAY, { ...wanted, caLifetime: DAY })).toBe('both');
  expect(verdict(data, NOW + 60 * DAY, { ...wanted, certLifetime: 900 * DAY })).toBe('leaf');
});

describe.each([
  ['ca.crt', 'both'],
  ['ca.key', 'both'],
  ['tls.crt', 'leaf'],
  ['tls.key', 'leaf'],
])('damage to %s replaces %s', (key, expected) => {
  const text = Buffer.from(data[key], 'base64').toString();
  test.each([
    ['missing', undefined],
    ['empty', ''],
    ['not PEM', encode('\0\xff garbage')],
    ['a line short', encode(text.split('\n').toSpliced(2, 1).join('\n'))],
    ["another install's", other[key]],
  ])('%s', (_, value) => expect(verdict({ ...data, [key]: value })).toBe(expected));
});

test('a Secret that went through a Windows editor is as good as before', () => {
  const edited = Object.entries(data).map(([key, value]) => [key, encode(atob(value).replaceAll('\n', '\r\n'))]);
  expect(verdict(Object.fromEntries(edited))).toBe('nothing');
});

test("a leaf of someone else's CA can be served until it is replaced", async () => {
  const ca = await issueAuthority({ issuedAt: NOW, expiresAt: NOW + 3650 * DAY });
  const mixed = { ...data, 'ca.crt': encode(atob(data['ca.crt']) + ca.cert), 'ca.key': encode(ca.key) };
  expect(canServe(readStored(mixed).leaf, wanted.hosts, NOW)).toBe(true);
  expect(verdict(mixed)).toBe('leaf');
});

test('the name of an earlier Service stays until the next renewal', async () => {
  const renamed = { ...wanted, hosts: ['new.patchbay.svc'] };
  const both = await renew(renewalOf(readStored(data), renamed, NOW), renamed, NOW);
  expect([verdict(both, NOW, wanted), verdict(both, NOW, renamed)]).toEqual(['nothing', 'nothing']);
  expect(renewalOf(readStored(both), renamed, NOW + 60 * DAY).hosts).toEqual(renamed.hosts);
});

test('a self-signed certificate carries names and addresses', async () => {
  const certificate = new X509Certificate((await selfSignedCertificate(['localhost', '127.0.0.1', '::1'])).cert);
  expect(certificate.checkHost('localhost')).toBe('localhost');
  expect(['127.0.0.1', '::1'].map((address) => certificate.checkIP(address))).toEqual(['127.0.0.1', '::1']);
  expect(certificate.verify(certificate.publicKey)).toBe(true);
});
