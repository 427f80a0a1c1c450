// The Pod Security Standards, as Pod Security Admission checks them, in their versions up to 1.37.
import type { V1Volume } from '@kubernetes/client-node';
import { APPARMOR_PREFIX } from '../../src/kube/annotations.ts';
import { countKeys, own } from '../../src/kube/json.ts';
import { fieldAvailability } from '../../src/kube/model/availability.ts';
import { structType } from '../../src/kube/model/types.ts';
import type { Container, Namespace, Pod } from '../../src/kube/objects.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { isAtLeast, parseKubeVersion, type KubeVersion } from '../../src/kube/version.ts';
import { isSeccompAnnotation, SECCOMP_PREFIX } from './annotations.ts';
import { isWindowsPod } from './containers.ts';

type Level = 'baseline' | 'restricted';

/** The level that the namespace's label enforces. A default in the API server's own configuration cannot be seen. */
export function enforcedLevel({ metadata }: Namespace): Level | undefined {
  const level = own(metadata.labels, 'pod-security.kubernetes.io/enforce');
  return level === 'baseline' || level === 'restricted' ? level : undefined;
}

export interface Standard {
  readonly level: Level;
  readonly version: KubeVersion;
  /** The API server's version, which a few checks go by in every version of the standard. */
  readonly server: KubeVersion;
}

/** A namespace can pin an older version of the standard than the API server's, but not a newer one. */
export function standardIn({ metadata }: Namespace, server: KubeVersion, level: Level): Standard {
  const label = own(metadata.labels, 'pod-security.kubernetes.io/enforce-version');
  const pinned = label !== undefined && /^v1\.\d+$/.test(label) ? parseKubeVersion(label) : undefined;
  return { level, server, version: pinned && isAtLeast(server, pinned) ? pinned : server };
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const CAPABILITIES = {
  baseline: words(
    'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT',
  ),
  restricted: words('NET_BIND_SERVICE'),
};
const RESTRICTED_VOLUMES = words('configMap csi downwardAPI emptyDir ephemeral persistentVolumeClaim projected secret');

/** Names, each with the first version of the standard that allows it. */
type Allowed = Record<string, KubeVersion>;

const SELINUX_TYPES: Allowed = {
  container_t: '1.0',
  container_init_t: '1.0',
  container_kvm_t: '1.0',
  container_engine_t: '1.31',
};
const SAFE_SYSCTLS: Allowed = {
  'kernel.shm_rmid_forced': '1.0',
  'net.ipv4.ip_local_port_range': '1.0',
  'net.ipv4.ip_unprivileged_port_start': '1.0',
  'net.ipv4.ping_group_range': '1.0',
  'net.ipv4.tcp_syncookies': '1.0',
  'net.ipv4.ip_local_reserved_ports': '1.27',
  'net.ipv4.tcp_fin_timeout': '1.29',
  'net.ipv4.tcp_keepalive_intvl': '1.29',
  'net.ipv4.tcp_keepalive_probes': '1.29',
  'net.ipv4.tcp_keepalive_time': '1.29',
  'net.ipv4.tcp_rmem': '1.32',
  'net.ipv4.tcp_wmem': '1.32',
  'net.ipv4.tcp_notsent_lowat': '1.37',
  'net.ipv4.tcp_slow_start_after_idle': '1.37',
};

function allows({ version }: Standard, allowed: Allowed, name: string): boolean {
  const since = own(allowed, name);
  return since !== undefined && isAtLeast(version, since);
}

/** Root in a user namespace is nobody on the node. */
function waivesUserRules({ spec }: Pod, { version }: Standard): boolean {
  return spec.hostUsers === false && isAtLeast(version, '1.35');
}

/** A field that the API server does not have never reaches the check. */
function serverHas({ server }: Standard, struct: string, field: string): boolean {
  return fieldAvailability(structType(struct), field, server) !== 'absent';
}

type SecurityContext = NonNullable<Container['securityContext']>;

/** A field that breaks the standard, or something falsy. */
type Breach = string | false | undefined;

/** The fields that a pod and a container both have. */
function sharedBreaches(context: SecurityContext, pod: Pod, standard: Standard): Breach[] {
  const userRules = standard.level === 'restricted' && !waivesUserRules(pod, standard);
  const { user, role, type } = context.seLinuxOptions ?? {};
  return [
    context.windowsOptions?.hostProcess && 'hostProcess',
    context.seccompProfile?.type === 'Unconfined' &&
      isAtLeast(standard.version, '1.19') &&
      'seccompProfile: Unconfined',
    context.appArmorProfile?.type === 'Unconfined' &&
      serverHas(standard, 'SecurityContext', 'appArmorProfile') &&
      'appArmorProfile: Unconfined',
    (!!user || !!role || (!!type && !allows(standard, SELINUX_TYPES, type))) && 'seLinuxOptions',
    userRules && context.runAsUser === 0 && isAtLeast(standard.version, '1.23') && 'runAsUser: 0',
    userRules && context.runAsNonRoot === false && 'runAsNonRoot: false',
  ];
}

function containerBreaches(container: Container, pod: Pod, standard: Standard): Breach[] {
  const from = (version: KubeVersion): boolean => isAtLeast(standard.version, version);
  const context = container.securityContext ?? {};
  const inherited = pod.spec.securityContext;
  const restricted = standard.level === 'restricted';
  const isWaived = waivesUserRules(pod, standard);
  // Only spec.os earns the waiver; a node selector does not.
  const linuxRules = restricted && !(pod.spec.os?.name === 'windows' && from('1.25'));
  const capabilityRules = linuxRules && from('1.22');
  const { add = [], drop = [] } = context.capabilities ?? {};
  const added = add.filter((name) => !CAPABILITIES[capabilityRules ? 'restricted' : 'baseline'].has(name));
  const { livenessProbe, readinessProbe, startupProbe, lifecycle } = container;
  const handlers = [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop];
  return [
    context.privileged && 'privileged',
    added.length > 0 && `capabilities.add: ${listSome(added.map(quote))}`,
    container.ports?.some(({ hostPort }) => hostPort || pod.spec.hostNetwork) && 'hostPort',
    (context.procMount ?? 'Default') !== 'Default' && (restricted || !isWaived) && 'procMount',
    handlers.some((handler) => handler?.httpGet?.host || handler?.tcpSocket?.host) &&
      from('1.34') &&
      'host in a probe or hook',
    ...sharedBreaches(context, pod, standard),
    restricted &&
      !isWaived &&
      (context.runAsNonRoot ?? inherited?.runAsNonRoot) === undefined &&
      'runAsNonRoot is unset',
    linuxRules && context.allowPrivilegeEscalation !== false && from('1.8') && 'allowPrivilegeEscalation is not false',
    capabilityRules && !drop.includes('ALL') && 'capabilities.drop lacks ALL',
    linuxRules && !(context.seccompProfile ?? inherited?.seccompProfile) && from('1.19') && 'seccompProfile is unset',
  ];
}

function volumeBreaches(volume: V1Volume, standard: Standard): Breach[] {
  const isForbidden = (type: string): boolean => {
    if (standard.level === 'baseline') return type === 'hostPath';
    // The check learnt of image volumes two versions after the API did.
    if (type === 'image') return serverHas(standard, 'Volume', 'image') && !isAtLeast(standard.server, '1.33');
    return !RESTRICTED_VOLUMES.has(type);
  };
  return Object.keys(volume).map((key) => key !== 'name' && isForbidden(key) && `${key} volume`);
}

/** Each field once, with the names of those who have it. */
function byBreach<Item extends { name: string }>(
  items: readonly Item[],
  breachesOf: (item: Item) => Breach[],
): [string, string][] {
  const names = new Map<string, string[]>();
  for (const item of items) {
    for (const breach of breachesOf(item)) {
      if (breach && !names.get(breach)?.push(quote(item.name))) names.set(breach, [quote(item.name)]);
    }
  }
  return [...names].map(([breach, all]) => [breach, listSome(all, 3)]);
}

/** What keeps these containers from meeting the level, with what they inherit from the pod. */
export function containerViolations(containers: readonly Container[], pod: Pod, standard: Standard): string[] {
  const found = byBreach(containers, (container) => containerBreaches(container, pod, standard));
  return found.map(([breach, names]) => `${breach} (container ${names})`);
}

export function volumeViolations(volumes: readonly V1Volume[], standard: Standard): string[] {
  return byBreach(volumes, (volume) => volumeBreaches(volume, standard)).map(([breach, names]) => `${breach} ${names}`);
}

/** What keeps the pod's own fields, apart from containers and volumes, from meeting the standard. */
export function podViolations(pod: Pod, standard: Standard): string[] {
  const { metadata, spec } = pod;
  const context = spec.securityContext ?? {};
  const sysctls = (context.sysctls ?? []).filter(({ name }) => !allows(standard, SAFE_SYSCTLS, name));
  const isUnconfined = ([key, value]: [string, string]): boolean =>
    key.startsWith(APPARMOR_PREFIX) && !/^($|runtime\/default$|localhost\/)/.test(value);
  const annotations = Object.entries(metadata?.annotations ?? {});
  return [
    ...(['hostNetwork', 'hostPID', 'hostIPC'] as const).filter((field) => spec[field]),
    ...sharedBreaches(context, pod, standard).map((breach) => breach && `${breach} (pod)`),
    sysctls.length > 0 && `sysctls: ${listSome(sysctls.map(({ name }) => quote(name)))}`,
    annotations.some(isUnconfined) && 'an unconfined AppArmor annotation',
    !isAtLeast(standard.version, '1.19') &&
      annotations.some(([key, value]) => isSeccompAnnotation(key) && value === 'unconfined') &&
      'seccompProfile: an unconfined annotation',
  ].filter((breach) => typeof breach === 'string');
}

const IDENTITY_FIELDS = ['runAsUser', 'runAsGroup'] as const;
type Identity = Pick<SecurityContext, (typeof IDENTITY_FIELDS)[number]>;

function linuxDefaults({ name, securityContext: context = {} }: Container, pod: Pod): SecurityContext {
  const defaults: SecurityContext = {};
  const { add = [], drop = [] } = context.capabilities ?? {};
  // These can always gain privileges, and the API server refuses some of them if they claim otherwise.
  const escalates = context.privileged === true || add.some((added) => /^(CAP_)?(SYS_ADMIN|ALL)$/i.test(added));
  if (context.allowPrivilegeEscalation === undefined && !escalates) defaults.allowPrivilegeEscalation = false;
  // A runtime drops ALL after it has added ALL, which would undo the user's choice.
  if (!drop.includes('ALL') && !add.some((added) => /^ALL$/i.test(added))) {
    defaults.capabilities = { ...context.capabilities, drop: [...drop, 'ALL'] };
  }
  if (!context.seccompProfile && !pod.spec.securityContext?.seccompProfile) {
    // The API server refuses a field that contradicts the annotation which it replaced.
    const legacy = own(pod.metadata?.annotations, SECCOMP_PREFIX + name);
    if (legacy === undefined || /^(runtime|docker)\/default$/.test(legacy)) {
      defaults.seccompProfile = { type: 'RuntimeDefault' };
    }
  }
  return defaults;
}

/** Returns what `restricted` asks of a container of this pod, and neither of the two has set. */
export function missingFields(
  pod: Pod,
  standard: Standard,
  identity: Identity = {},
): (container: Container) => SecurityContext | undefined {
  const linux = !isWindowsPod(pod);
  const inherited: SecurityContext = pod.spec.securityContext ?? {};
  const needsNonRoot = !waivesUserRules(pod, standard);
  return (container) => {
    const context = container.securityContext ?? {};
    const effective = <Field extends keyof SecurityContext>(field: Field): SecurityContext[Field] =>
      context[field] === undefined ? inherited[field] : context[field];
    const missing = linux ? linuxDefaults(container, pod) : {};
    const wantsRoot =
      effective('runAsUser') === 0 ||
      effective('runAsNonRoot') === false ||
      /^ContainerAdministrator$/i.test(effective('windowsOptions')?.runAsUserName ?? '');
    if (needsNonRoot && !wantsRoot && effective('runAsNonRoot') === undefined) missing.runAsNonRoot = true;
    for (const field of linux && !wantsRoot ? IDENTITY_FIELDS : []) {
      if (effective(field) === undefined && identity[field] !== undefined) missing[field] = identity[field];
    }
    return countKeys(missing) > 0 ? missing : undefined;
  };
}

/** Sets the missing fields on the container and not on the pod, so that no other container inherits anything from it. */
export function harden(container: Container, missing: SecurityContext | undefined): void {
  if (missing) container.securityContext = Object.assign(container.securityContext ?? {}, missing);
}
