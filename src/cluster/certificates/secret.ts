// What the Secret holds, and when that must be replaced. The four keys are a stored format: docs/certificates.md.
import type { StringMap } from '../../kube/objects.ts';
import { readCertificates, type Certificate, type KeyPair } from './certificate.ts';

export interface CertificateSpec {
  readonly hosts: readonly string[];
  /** In milliseconds, like `caLifetime`. */
  readonly certLifetime: number;
  readonly caLifetime: number;
}

interface CertificateWithKey {
  readonly certificate: Certificate;
  readonly pair: KeyPair;
}

export interface Leaf extends CertificateWithKey {
  readonly issuer: Certificate;
}

/** The parts of a Secret's data that are well-formed, whatever their dates. */
export interface StoredCertificates {
  readonly ca?: CertificateWithKey;
  readonly leaf?: Leaf;
}

export function readStored(data: Readonly<StringMap> = {}): StoredCertificates {
  const text = (name: string): string => Buffer.from(data[name] ?? '', 'base64').toString();
  const withKey = (certificates: Certificate[], key: string): CertificateWithKey | undefined => {
    const certificate = certificates.find((candidate) => candidate.hasKey(key));
    return certificate && { certificate, pair: { cert: certificate.pem, key } };
  };
  const authorities = readCertificates(text('ca.crt')).filter(({ x509 }) => x509.ca);
  // The only kind of key that `issue` signs with.
  const signers = authorities.filter(({ x509 }) => x509.publicKey.asymmetricKeyDetails?.namedCurve === 'prime256v1');
  const leaf = withKey(readCertificates(text('tls.crt')), text('tls.key'));
  const issuer = leaf && authorities.find((ca) => leaf.certificate.isSignedBy(ca));
  return { ca: withKey(signers, text('ca.key')), leaf: issuer && { ...leaf, issuer } };
}

export function canServe({ certificate, issuer }: Leaf, hosts: readonly string[], time: number): boolean {
  const covers = hosts.every((host) => certificate.hosts.includes(host));
  return covers && certificate.isValidAt(time) && issuer.isValidAt(time);
}

interface Renewal {
  readonly reason: string;
  /** The CA to sign with. Without one, a new CA is made too. */
  readonly ca?: CertificateWithKey;
  readonly hosts: readonly string[];
}

export function renewalOf({ ca, leaf }: StoredCertificates, spec: CertificateSpec, now: number): Renewal | undefined {
  const { hosts, certLifetime, caLifetime } = spec;
  const isDue = ({ certificate }: CertificateWithKey, lifetime: number): boolean =>
    !certificate.isValidAt(now) || now >= certificate.renewsAt(lifetime);
  if (!ca) return { reason: 'the Secret holds no valid CA', hosts };
  if (isDue(ca, caLifetime)) return { reason: 'the CA is due', hosts };
  if (leaf?.issuer !== ca.certificate) return { reason: 'the Secret holds no valid serving certificate', ca, hosts };
  if (!hosts.every((host) => leaf.certificate.hosts.includes(host))) {
    // The old names stay until the next renewal. Otherwise the replicas of a rollout would take turns replacing them.
    return { reason: 'the Service has another name', ca, hosts: [...new Set([...hosts, ...leaf.certificate.hosts])] };
  }
  return isDue(leaf, certLifetime) ? { reason: 'the serving certificate is due', ca, hosts } : undefined;
}

/** The Secret's new data. */
export async function renew({ ca, hosts }: Renewal, spec: CertificateSpec, now: number): Promise<StringMap> {
  const { issueAuthority, issueLeaf } = await import('./issue.ts');
  const caExpiresAt = ca?.certificate.expiresAt ?? now + spec.caLifetime;
  const signer = ca?.pair ?? (await issueAuthority({ issuedAt: now, expiresAt: caExpiresAt }));
  const expiresAt = Math.min(now + spec.certLifetime, caExpiresAt);
  const leaf = await issueLeaf(hosts, { issuedAt: now, expiresAt }, signer);
  const texts = { 'ca.crt': signer.cert, 'ca.key': signer.key, 'tls.crt': leaf.cert, 'tls.key': leaf.key };
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, Buffer.from(text).toString('base64')]));
}
