// The syntax of Kubernetes' names: of objects, labels and containers' resources.
import { parseQuantity } from './quantity.ts';

const LABEL_NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
export const DNS_LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const DNS_SUBDOMAIN_PART = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/;

export function isDnsLabel(text: string): boolean {
  return DNS_LABEL.test(text);
}

export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && text.split('.').every((part) => DNS_SUBDOMAIN_PART.test(part));
}

export function isLabelKey(text: string): boolean {
  const slash = text.indexOf('/');
  return LABEL_NAME.test(text.slice(slash + 1)) && (slash < 0 || isDnsSubdomain(text.slice(0, slash)));
}

export function isLabelValue(text: string): boolean {
  return text === '' || LABEL_NAME.test(text);
}

/** A resource such as `nvidia.com/gpu`, which a device plugin or an administrator gives to some nodes. */
export function isExtendedResource(name: string): boolean {
  return (
    name.includes('/') &&
    !name.includes('kubernetes.io/') &&
    !name.startsWith('requests.') &&
    isLabelKey(`requests.${name}`)
  );
}

/** The resources whose request may be below their limit. */
export const OVERCOMMITTABLE = ['cpu', 'memory', 'ephemeral-storage'];

const HUGE_PAGES = 'hugepages-';

export function isHugePages(name: string): boolean {
  return name.startsWith(HUGE_PAGES);
}

/** The `2Mi` of `hugepages-2Mi`. Undefined for any other resource. */
export function hugePageSizeOf(name: string): string | undefined {
  return isHugePages(name) && !name.includes('/') ? name.slice(HUGE_PAGES.length) : undefined;
}

export function isContainerResource(name: string): boolean {
  if (name.includes('/')) return isExtendedResource(name);
  return OVERCOMMITTABLE.includes(name) || (isLabelKey(name) && (parseQuantity(hugePageSizeOf(name) ?? 0) ?? 0n) > 0n);
}
