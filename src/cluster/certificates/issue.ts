// Making certificates. Imported on demand: a replica that finds good ones in the Secret never pays for the library.
import 'reflect-metadata';
import { createPrivateKey, KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { BACKDATE_MS, type KeyPair } from './certificate.ts';

/** In milliseconds since 1970. */
interface Validity {
  readonly issuedAt: number;
  readonly expiresAt: number;
}

const YEAR_MS = 365 * 24 * 3_600_000;
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

async function issue(subject: string, validity: Validity, uses: x509.Extension[], ca?: KeyPair): Promise<KeyPair> {
  const { publicKey, privateKey } = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const issuer = ca && new x509.X509Certificate(ca.cert);
  const caKey = ca && createPrivateKey(ca.key).export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    notBefore: new Date(validity.issuedAt - BACKDATE_MS),
    notAfter: new Date(validity.expiresAt),
    subject,
    issuer: issuer?.subjectName ?? subject,
    publicKey,
    signingKey: caKey ? await webcrypto.subtle.importKey('pkcs8', caKey, ALGORITHM, false, ['sign']) : privateKey,
    signingAlgorithm: ALGORITHM,
    extensions: [
      ...uses,
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(issuer?.publicKey ?? publicKey),
    ],
  });
  return {
    cert: `${certificate.toString('pem')}\n`,
    key: KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

export function issueAuthority(validity: Validity): Promise<KeyPair> {
  // A name of its own, since a verifier that finds two CAs of one name in a bundle may try only the first.
  return issue(`CN=patchbay-ca-${randomBytes(6).toString('hex')}`, validity, [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
  ]);
}

/** A serving certificate. Without a CA, it signs itself. */
export function issueLeaf(hosts: readonly string[], validity: Validity, ca?: KeyPair): Promise<KeyPair> {
  const uses = [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(hosts.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
  ];
  return issue('CN=patchbay', validity, uses, ca);
}

/** For a server that runs without a cluster. */
export function selfSignedCertificate(hosts: readonly string[]): Promise<KeyPair> {
  return issueLeaf(hosts, { issuedAt: Date.now(), expiresAt: Date.now() + YEAR_MS });
}
