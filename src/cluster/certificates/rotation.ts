// One replica's decisions: which leaf to serve, and which CAs to publish. No I/O, and the time is an argument.
//
// The Secret holds only the newest CA. Older ones live on in the published bundle, where each replica keeps the CA of
// the leaf that it serves. So a renewal, a wiped Secret and a Secret restored from a backup all take the same way:
// add the new CA, wait, switch the leaf, wait, remove the old CA.
import { readCertificates, type Certificate } from './certificate.ts';
import { canServe, type CertificateSpec, type Leaf, type StoredCertificates } from './secret.ts';

/** Bounds the bundle, should something keep wiping the Secret. */
const MAX_OLD_CAS = 8;

interface Timing {
  /** How often to look, when nothing has changed. */
  readonly tickMs: number;
  /** The time for every API server to see a new bundle. */
  readonly settleMs: number;
  /** The time for every replica to switch its leaf, after which the old CA goes. */
  readonly overlapMs: number;
}

/** Short lifetimes quicken everything, so that a switch fits into the last third of a certificate's life. */
export function timingOf({ certLifetime, caLifetime }: CertificateSpec): Timing {
  const shortest = Math.min(certLifetime, caLifetime);
  const settleMs = Math.min(shortest / 10, 10_000);
  return { tickMs: settleMs / 5, settleMs, overlapMs: Math.min(shortest / 2, 3_600_000) };
}

interface Observed {
  readonly stored: StoredCertificates;
  /**
   * Whether a CA that is not in `stored` can be taken to be an old one. Not by a replica that has lost sight of the
   * Secret, nor where an entry calls another Service, whose replicas may have a Secret of their own.
   */
  readonly knowsAllCas: boolean;
  /** The PEM text of each entry of the configurations that exist. */
  readonly bundles: readonly string[];
}

export class Rotation {
  serving: Leaf | undefined;
  /** Stays true: taking replicas out of the Service would only lengthen whatever is wrong later. */
  ready = false;
  private readonly timing: Timing;
  /** The distinct bundles, and since when they have been as they are. */
  private published = { texts: '', bundles: [] as Certificate[][], since: 0 };

  constructor(private readonly spec: CertificateSpec) {
    this.timing = timingOf(spec);
  }

  /** Updates `serving` and `ready`. Gives the PEM text that every entry should have, once there is a CA. */
  advance({ stored, knowsAllCas, bundles }: Observed, now: number): string | undefined {
    const distinct = [...new Set(bundles)].sort();
    const texts = JSON.stringify(distinct);
    if (texts !== this.published.texts) this.published = { texts, bundles: distinct.map(readCertificates), since: now };

    if (stored.leaf && this.shouldServe(stored.leaf, now)) this.serving = stored.leaf;
    this.ready ||= !!this.serving && this.isSafeToJoin(this.serving, now);
    return this.bundle(stored, knowsAllCas, now);
  }

  private isPublished(ca: Certificate): boolean {
    return this.published.bundles.every((bundle) => bundle.some(({ pem }) => pem === ca.pem));
  }

  private shouldServe(next: Leaf, now: number): boolean {
    const { serving, spec, timing } = this;
    if (next.pair.cert === serving?.pair.cert || !canServe(next, spec.hosts, now)) return false;
    if (!serving || !canServe(serving, spec.hosts, now + timing.tickMs)) return true;
    if (next.issuer.pem === serving.issuer.pem) return true;
    if (!this.isPublished(next.issuer)) return false;
    return !this.isPublished(serving.issuer) || now - this.published.since >= timing.settleMs;
  }

  /** A replica that starts in the middle of a switch has only the new leaf, and waits like the others. */
  private isSafeToJoin({ issuer }: Leaf, now: number): boolean {
    const isOnlyCa = this.published.bundles.every((bundle) => bundle.length === 1);
    const waited = now - Math.min(issuer.issuedAt, this.published.since) >= this.timing.settleMs;
    return this.isPublished(issuer) && (isOnlyCa || waited);
  }

  private bundle({ ca, leaf }: StoredCertificates, knowsAllCas: boolean, now: number): string | undefined {
    const needed = [ca?.certificate, leaf?.issuer, this.serving?.issuer].filter((one) => !!one?.isValidAt(now));
    const pems = new Set((needed as Certificate[]).map(({ pem }) => pem));
    if (pems.size === 0) return undefined;

    const switched = pems.size === 1 && !!ca && this.isPublished(ca.certificate);
    if (!(knowsAllCas && switched && now - this.published.since >= this.timing.overlapMs)) {
      const old = this.published.bundles.flat().filter((one) => one.isValidAt(now) && !pems.has(one.pem));
      const newestFirst = new Set(old.sort((a, b) => b.issuedAt - a.issuedAt).map(({ pem }) => pem));
      for (const pem of [...newestFirst].slice(0, MAX_OLD_CAS)) pems.add(pem);
    }
    // Sorted, so that every replica arrives at the same bytes.
    return [...pems].sort().join('');
  }
}
