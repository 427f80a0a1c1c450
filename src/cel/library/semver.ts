// Kubernetes' library for semantic versions.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { comparisons, overload, withOptionalLast } from '../overload.ts';
import { CelObject, fail, MAX_UINT, order, quoteShort } from '../values.ts';

const SEMVER = /^(\d+)\.(\d+)\.(\d+)(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

type Identifier = bigint | string;

class Semver extends CelObject {
  readonly kind = 'kubernetes.Semver';

  /** @param parts major, minor, patch, and then those of a pre-release */
  constructor(
    readonly parts: readonly Identifier[],
    private readonly length: number,
  ) {
    super();
  }

  precedence(other: Semver, budget: WorkBudget): number {
    budget.spend(COST.item + this.length);
    for (const [index, part] of this.parts.entries()) {
      const partner = other.parts[index];
      if (partner === undefined) break;
      if (part !== partner)
        return typeof part === typeof partner ? order(part, partner) : typeof part === 'bigint' ? -1 : 1;
    }
    // A release comes after its pre-releases.
    const rank = ({ parts }: Semver): number => (parts.length === 3 ? Infinity : parts.length);
    return order(rank(this), rank(other));
  }

  override equals(other: this, budget: WorkBudget): boolean {
    return this.precedence(other, budget) === 0;
  }
}

/** Drops a `v` and leading zeros, and fills in a missing minor or patch. */
function normalize(text: string): string {
  const [major = '', minor = '0', ...rest] = text.replace(/^v/, '').split('.');
  const trim = (part: string): string => (part.length > 1 ? part.replace(/^0+/, '').replace(/^(?!\d)/, '0') : part);
  return [major, minor, rest.length > 0 ? rest.join('.') : '0'].map(trim).join('.');
}

function parseIdentifier(text: string): Identifier | undefined {
  if (!/^\d*$/.test(text)) return text;
  return /^(0|[1-9]\d{0,19})$/.test(text) && BigInt(text) <= MAX_UINT ? BigInt(text) : undefined;
}

function parseSemver(text: string, normalized: boolean, budget: WorkBudget): Semver | undefined {
  budget.spend(3 * COST.parse + text.length * COST.item);
  const [, major = '', minor = '', patch = '', preRelease, build] =
    SEMVER.exec(normalized ? normalize(text) : text) ?? [];
  const parts = [major, minor, patch, ...(preRelease?.split('.') ?? [])].map(parseIdentifier);
  return parts.every((part) => part !== undefined) && !build?.split('.').includes('')
    ? new Semver(parts, text.length)
    : undefined;
}

function semverOf(text: string, normalized: boolean, budget: WorkBudget): Semver {
  return parseSemver(text, normalized, budget) ?? fail(`${quoteShort(text)} is not a semantic version`);
}

const isSemver = (...args: Parameters<typeof parseSemver>): boolean => !!parseSemver(...args);

export const semver = [
  ...withOptionalLast('semver(string, bool): Semver', semverOf, false),
  ...withOptionalLast('isSemver(string, bool): bool', isSemver, false),
  ...['major', 'minor', 'patch'].map((name, index) =>
    overload(`Semver.${name}(): int`, ({ parts }: Semver) => BigInt.asIntN(64, parts[index] as bigint)),
  ),
  ...comparisons<Semver>('Semver', (left, right, budget) => left.precedence(right, budget)),
];
