// The API server's admission settings: an AdmissionConfiguration, or RKE's cluster.yml, also as Rancher spells it.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { quote } from '../kube/text.ts';
import { readTextFile } from '../yaml/text-file.ts';
import type { Inventory, Settings } from './inventory.ts';
import { whyNotImported } from './plugins.ts';
import { readPodNodeSelector, readPodTolerationRestriction } from './pod-plugins.ts';
import { sourcesIn, withoutEmpty, type SourceNode } from './source.ts';

const READERS = {
  PodNodeSelector: readPodNodeSelector,
  PodTolerationRestriction: readPodTolerationRestriction,
} satisfies Record<string, (source: SourceNode) => Settings>;

function isImported(name: string): name is keyof typeof READERS {
  return Object.hasOwn(READERS, name);
}

// Rancher leaves out apiVersion and kind, or spells the first its own way.
const admissionConfiguration = z.strictObject({
  apiVersion: z.enum(['apiserver.config.k8s.io/v1', 'apiserver.k8s.io/v1alpha1']).optional(),
  api_version: z.string().optional(),
  kind: z.literal('AdmissionConfiguration').optional(),
  plugins: z
    .array(z.strictObject({ name: z.string(), path: z.string().nullish(), configuration: z.unknown().optional() }))
    .nullish(),
});

/** @param configuration absent for a plugin that is only switched on */
export function importPlugin(
  name: string,
  mention: SourceNode,
  configuration: SourceNode | undefined,
  into: Inventory,
): void {
  if (!isImported(name)) into.leftOut.add(whyNotImported(name));
  else into.addPlugin(name, configuration ? READERS[name](configuration) : { source: mention, options: {}, notes: [] });
}

/**
 * The documents of a file that another one names. The path is often one on the control plane host, so a file of the
 * same name stands in for it: one that the command was given, or else one beside the file that names it.
 */
async function followPath(reference: SourceNode, { files }: Inventory): Promise<SourceNode[]> {
  const path = reference.read(z.string());
  const folder = dirname(reference.file);
  const exact = isAbsolute(path) ? path : join(folder, path);
  const given = files.filter((file) => basename(file) === basename(path));
  // An absolute path may also exist on this machine, for another cluster.
  const candidates = [...(isAbsolute(path) ? [...given, exact] : [exact, ...given]), join(folder, basename(path))];
  const file = candidates.find((one) => one !== reference.file && existsSync(one) && statSync(one).isFile());
  if (file) return sourcesIn(await readTextFile(file), file);
  throw reference.error(
    `cannot find ${quote(path)}; copy it from the control plane host to the folder of this file, or give it as another argument`,
  );
}

export async function importAdmissionConfiguration(source: SourceNode, into: Inventory): Promise<void> {
  for (const [index, { name }] of (source.read(admissionConfiguration).plugins ?? []).entries()) {
    const entry = source.at('plugins', index);
    // As in the API server, the inline form wins. The files of plugins that stay there are not needed.
    let configuration = entry.find('configuration');
    const path = entry.find('path');
    if (!configuration && path && isImported(name)) [configuration] = await followPath(path, into);
    importPlugin(name, entry, configuration, into);
  }
}

/** Rancher's Cluster objects have the file's keys in camel case. */
function field(source: SourceNode, key: string): SourceNode | undefined {
  return source.find(
    key,
    key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  );
}

/** The API server's section, in a whole cluster file or in an excerpt of one. */
export function kubeApiOf(document: SourceNode): SourceNode | undefined {
  let source = document;
  for (const key of ['spec', 'rancher_kubernetes_engine_config', 'services']) source = field(source, key) ?? source;
  return source.find('kube-api') ?? field(source, 'kube_api') ?? (field(source, 'admission_configuration') && source);
}

const seconds = z
  .union([z.number(), z.string()])
  .refine((value) => /^\d{1,15}$/.test(String(value)), { error: 'must be a whole number of seconds' })
  .transform(Number);

function importFlags(flags: SourceNode, into: Inventory): void {
  const enabled = flags.find('enable-admission-plugins');
  const names = enabled?.read(z.string()).match(/[^\s,]+/g) ?? [];
  for (const name of names) importPlugin(name, enabled ?? flags, undefined, into);

  const options = withoutEmpty({
    notReadySeconds: flags.find('default-not-ready-toleration-seconds')?.read(seconds),
    unreachableSeconds: flags.find('default-unreachable-toleration-seconds')?.read(seconds),
  });
  if (Object.keys(options).length === 0) return;
  into.addPlugin('DefaultTolerationSeconds', { source: flags, options, notes: [] });
  into.leftOut.delete(whyNotImported('DefaultTolerationSeconds'));
}

/** Takes in the plugins that RKE's own switches turn on, and gives the admission configuration, if there is one. */
export async function importKubeApi(kubeApi: SourceNode, into: Inventory): Promise<SourceNode[]> {
  const switches = {
    AlwaysPullImages: field(kubeApi, 'always_pull_images'),
    EventRateLimit: field(kubeApi, 'event_rate_limit')?.at('enabled'),
    PodSecurity: field(kubeApi, 'pod_security_configuration'),
    PodSecurityPolicy: field(kubeApi, 'pod_security_policy'),
  };
  for (const [name, setting] of Object.entries(switches)) if (setting?.value) into.leftOut.add(whyNotImported(name));

  const flags = field(kubeApi, 'extra_args');
  if (flags) importFlags(flags, into);

  const inline = field(kubeApi, 'admission_configuration');
  const file = flags?.find('admission-control-config-file');
  if (!inline) return file ? followPath(file, into) : [];
  if (file) {
    into.leftOut.add(
      `${quote(file.value)} was not read, since ${inline.place} has an admission configuration of its own. ` +
        'With admission-control-config-file set, RKE uses that file instead: if the two differ, import the file.',
    );
  }
  return [inline];
}
