// The proxy that kubectl would take from HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Node's own support is newer than Node 20,
// and neither knows CIDR ranges nor exempts loopback.
import { BlockList, isIP } from 'node:net';

function isInRange(host: string, range: string): boolean {
  const [address = '', bits] = range.split('/');
  const [version, width] = [isIP(address), isIP(address) === 4 ? 32 : 128];
  const prefix = Number(bits ?? width);
  if (version === 0 || version !== isIP(host) || !/^\d+$/.test(bits ?? '0') || prefix > width) return false;
  const [list, family] = [new BlockList(), version === 4 ? ('ipv4' as const) : ('ipv6' as const)];
  list.addSubnet(address, prefix, family);
  return list.check(host, family);
}

/** `example.com` covers itself and its subdomains; `.example.com` and `*.example.com` only the subdomains. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*' || isInRange(host, entry)) return true;
  const [, name = entry, onlyPort = port] = /^\[?(.+?)\]?:(\d+)$/.exec(isIP(entry) ? '' : entry) ?? [];
  if (onlyPort !== port) return false;
  if (isIP(host)) return isInRange(host, name);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

export function proxyFromEnvironment(server: URL, env = process.env): string | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const isSecure = server.protocol === 'https:';
  const proxy = variable(isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const [host, port] = [server.hostname.replace(/^\[|\]$/g, ''), server.port || (isSecure ? '443' : '80')];
  const isLoopback = host === 'localhost' || isInRange(host, '127.0.0.0/8') || isInRange(host, '::1');
  const exempt = variable('NO_PROXY')
    .toLowerCase()
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
  if (!proxy || isLoopback || exempt.some((entry) => covers(entry, host, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
