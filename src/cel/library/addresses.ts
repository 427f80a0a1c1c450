// Kubernetes' IP and CIDR libraries. Addresses are parsed and printed as by Go's net/netip.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { CelObject, fail, quoteShort } from '../values.ts';

const MAX_ADDRESS_LENGTH = 45;

class Ip extends CelObject {
  readonly kind = 'net.IP';

  constructor(
    readonly width: 32 | 128,
    readonly bits: bigint,
  ) {
    super();
  }

  /** The first `length` bits. */
  prefix(length: number): bigint {
    return this.bits >> BigInt(this.width - length);
  }

  override equals(other: this): boolean {
    return this.width === other.width && this.bits === other.bits;
  }

  override toString(): string {
    const parts = (count: number, size: number, radix: number): string[] =>
      Array.from({ length: count }, (_, index) =>
        BigInt.asUintN(size, this.prefix(size * (index + 1))).toString(radix),
      );
    if (this.width === 32) return parts(4, 8, 10).join('.');
    // A URL shortens the longest run of zeros just as Go does.
    return new URL(`http://[${parts(8, 16, 16).join(':')}]`).hostname.slice(1, -1);
  }
}

function hexOfIpv4(text: string): string | undefined {
  const parts = text.split('.');
  if (parts.length !== 4 || !parts.every((part) => /^(0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256))
    return undefined;
  return parts.map((part) => Number(part).toString(16).padStart(2, '0')).join('');
}

function hexOfIpv6(text: string): string | undefined {
  const last = text.lastIndexOf(':') + 1;
  const ipv4 = hexOfIpv4(text.slice(last));
  const halves = (ipv4 ? `${text.slice(0, last)}${ipv4.slice(0, 4)}:${ipv4.slice(4)}` : text).split('::');
  const [head = [], tail] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const omitted = 8 - head.length - (tail?.length ?? 0);
  if (halves.length > 2 || (tail ? omitted < 1 : omitted !== 0)) return undefined;
  const groups = [...head, ...Array<string>(omitted).fill('0'), ...(tail ?? [])];
  return groups.every((group) => /^[\da-f]{1,4}$/i.test(group))
    ? groups.map((group) => group.padStart(4, '0')).join('')
    : undefined;
}

/** Parses an IPv4 or IPv6 address. One with a zone, such as `%eth0`, is invalid. */
export function parseIp(text: string): Ip | undefined {
  if (text.length > MAX_ADDRESS_LENGTH) return undefined;
  const hex = text.includes(':') ? hexOfIpv6(text) : hexOfIpv4(text);
  return hex === undefined ? undefined : new Ip(hex.length === 8 ? 32 : 128, BigInt(`0x${hex}`));
}

/** Whether it is an IPv4 address in IPv6's form, such as `::ffff:10.0.0.1`. */
function isIpv4Mapped(ip: Ip): boolean {
  return ip.width === 128 && ip.prefix(96) === 0xffffn;
}

const ADDRESS_TEXT_COST = 8 * COST.parse;

class Cidr extends CelObject {
  readonly kind = 'net.CIDR';

  constructor(
    readonly ip: Ip,
    readonly length: number,
  ) {
    super();
  }

  contains(ip: Ip): boolean {
    return ip.width === this.ip.width && ip.prefix(this.length) === this.ip.prefix(this.length);
  }

  override equals(other: this): boolean {
    return this.length === other.length && this.ip.equals(other.ip);
  }

  override toString(): string {
    return `${String(this.ip)}/${this.length}`;
  }
}

function readIp(text: string, budget: WorkBudget): Ip | undefined {
  budget.spend(ADDRESS_TEXT_COST);
  const ip = parseIp(text);
  return ip && !isIpv4Mapped(ip) ? ip : undefined;
}

function readCidr(text: string, budget: WorkBudget): Cidr | undefined {
  const [, address = '', length] = /^(.{1,45})\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const ip = readIp(address, budget);
  return ip && Number(length) <= ip.width ? new Cidr(ip, Number(length)) : undefined;
}

function ipOf(given: Ip | string, budget: WorkBudget): Ip {
  budget.spend(COST.item);
  return typeof given === 'string'
    ? (readIp(given, budget) ?? fail(`${quoteShort(given)} is not an IP address`))
    : given;
}

function cidrOf(given: Cidr | string, budget: WorkBudget): Cidr {
  budget.spend(COST.item);
  return typeof given === 'string' ? (readCidr(given, budget) ?? fail(`${quoteShort(given)} is not a CIDR`)) : given;
}

function formatAddress(address: Ip | Cidr, budget: WorkBudget): string {
  budget.spend(ADDRESS_TEXT_COST);
  return String(address);
}

const isUnspecified = (ip: Ip): boolean => ip.bits === 0n;
const isLoopback = (ip: Ip): boolean => (ip.width === 32 ? ip.prefix(8) === 127n : ip.bits === 1n);
const isMulticast = (ip: Ip): boolean => (ip.width === 32 ? ip.prefix(4) === 0xen : ip.prefix(8) === 0xffn);
const isBroadcast = (ip: Ip): boolean => ip.width === 32 && ip.bits === 0xffffffffn;
const isLinkLocalUnicast = (ip: Ip): boolean =>
  ip.width === 32 ? ip.prefix(16) === 0xa9fen : ip.prefix(10) === 0x3fan;
const isLinkLocalMulticast = (ip: Ip): boolean =>
  ip.width === 32 ? ip.prefix(24) === 0xe00000n : (ip.prefix(16) & 0xff0fn) === 0xff02n;
const isGlobalUnicast = (ip: Ip): boolean =>
  ![isUnspecified, isLoopback, isMulticast, isBroadcast, isLinkLocalUnicast].some((is) => is(ip));

export const addresses = [
  overload('ip(string): IP', ipOf),
  overload('isIP(string): bool', (text: string, budget: WorkBudget) => !!readIp(text, budget)),
  overload(
    '@ip.isCanonical(string): bool',
    (text: string, budget: WorkBudget) => formatAddress(ipOf(text, budget), budget) === text,
  ),
  overload('string(IP): string', formatAddress),
  overload('IP.family(): int', ({ width }: Ip) => (width === 32 ? 4n : 6n)),
  ...Object.entries({ isUnspecified, isLoopback, isLinkLocalUnicast, isLinkLocalMulticast, isGlobalUnicast }).map(
    ([name, is]) => overload(`IP.${name}(): bool`, (ip: Ip, budget: WorkBudget) => is(ipOf(ip, budget))),
  ),

  overload('cidr(string): CIDR', cidrOf),
  overload('isCIDR(string): bool', (text: string, budget: WorkBudget) => !!readCidr(text, budget)),
  overload('string(CIDR): string', formatAddress),
  overload('CIDR.ip(): IP', ({ ip }: Cidr) => ip),
  overload('CIDR.prefixLength(): int', ({ length }: Cidr) => BigInt(length)),
  overload('CIDR.masked(): CIDR', ({ ip, length }: Cidr, budget: WorkBudget) => {
    budget.spend(COST.entry);
    return new Cidr(new Ip(ip.width, ip.prefix(length) << BigInt(ip.width - length)), length);
  }),
  ...['IP', 'string'].map((type) =>
    overload(`CIDR.containsIP(${type}): bool`, (range: Cidr, ip: Ip | string, budget: WorkBudget) =>
      range.contains(ipOf(ip, budget)),
    ),
  ),
  ...['CIDR', 'string'].map((type) =>
    overload(`CIDR.containsCIDR(${type}): bool`, (range: Cidr, given: Cidr | string, budget: WorkBudget) => {
      const { ip, length } = cidrOf(given, budget);
      return length >= range.length && range.contains(ip);
    }),
  ),
];
