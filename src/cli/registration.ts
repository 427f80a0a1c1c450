import { InvalidArgumentError, Option, type Command } from 'commander';
import { readCertificates } from '../cluster/certificates/certificate.ts';
import { rbacObjects, rolesFor } from '../cluster/rights.ts';
import type { ConfigPaths } from '../config/files.ts';
import { customResourceObjects } from '../custom-resources/definition.ts';
import { isDnsLabel, isDnsSubdomain } from '../kube/names.ts';
import { webhookConfigurations, type RegistrationSettings } from '../registration/webhooks.ts';
import { syncRightsOf } from '../sync/rights.ts';
import { InputError } from '../yaml/input-error.ts';
import { readTextFile } from '../yaml/text-file.ts';
import { toYaml } from '../yaml/write.ts';
import { UsageError } from './exit.ts';
import { configFlag, examples, integerBetween, namespacedName, objectName, repeatable, valuesFlag } from './flags.ts';
import { loadForCluster } from './load-config.ts';

type Address = RegistrationSettings['address'];

interface RegistrationFlags extends ConfigPaths, Pick<RegistrationSettings, 'name' | 'failurePolicy'> {
  url?: Address;
  service?: Address;
  serviceAccount?: { namespace: string; name: string };
  syncAccount?: { namespace: string; name: string };
  syncPrune?: boolean;
  caBundle?: string[];
  timeout: number;
  excludeNamespace?: string[];
  optOut?: boolean;
}

function parseUrl(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && !url.search && !url.hash && !url.username)
    return { url: url.href.replace(/\/+$/, '') };
  throw new InvalidArgumentError('The API server needs an https:// URL without a user, query or fragment.');
}

function parseService(text: string): Address {
  const [, namespace = '', name = '', port = '443'] = /^([^/]+)\/([^:]+)(?::(.*))?$/.exec(text) ?? [];
  if (!isDnsLabel(namespace) || !isDnsLabel(name)) throw new InvalidArgumentError('Write it like patchbay/patchbay.');
  return { service: { namespace, name, port: integerBetween(1, 65535)(port) } };
}

function addNamespaces(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every(isDnsLabel)) return [...earlier, ...names];
  throw new InvalidArgumentError('Give the names of namespaces; the API server takes no globs here.');
}

/** Only the certificates: a PEM file often holds the key too, which must not be published. */
async function readBundle(file: string): Promise<string> {
  const certificates = readCertificates(await readTextFile(file));
  if (certificates.length === 0) throw new InputError([{ file, message: 'holds no PEM certificate' }]);
  return certificates.map(({ pem }) => pem).join('');
}

async function printRegistration(flags: RegistrationFlags): Promise<void> {
  const address = flags.url ?? flags.service;
  if (!address) throw new UsageError('say where the webhook runs, with --url or --service');
  // The rules are the same whatever fields the steps write.
  const { config } = await loadForCluster(flags);
  const configurations = webhookConfigurations(config, {
    name: flags.name,
    address,
    caBundle: flags.caBundle && (await Promise.all(flags.caBundle.map(readBundle))).join(''),
    failurePolicy: flags.failurePolicy,
    timeoutSeconds: flags.timeout,
    excludeNamespaces: flags.excludeNamespace ?? [],
    optOut: flags.optOut ?? false,
  });
  if (configurations.length === 0) console.error('The config has no steps, so there is nothing to register.');
  const rbac = configurations.length > 0 ? rbacObjects(config, `${flags.name}-serve`, flags.serviceAccount) : [];
  const syncRights = config.objects?.length ? syncRightsOf(config.objects, flags.name, !!flags.syncPrune) : [];
  rbac.push(...rolesFor(syncRights, `${flags.name}-sync`, flags.syncAccount));
  const objects = [...customResourceObjects(config, flags.name), ...configurations, ...rbac];
  process.stdout.write(objects.map(toYaml).join('---\n'));
}

export function addRegistration(program: Command): void {
  program
    .command('registration')
    .description('print the webhook configurations, roles and CRDs that a config needs, for installs without Helm')
    .addOption(configFlag())
    .addOption(valuesFlag())
    .addOption(
      new Option('--url <base>', 'where the API server finds the webhook').argParser(parseUrl).conflicts('service'),
    )
    .option('--service <namespace/name[:port]>', 'the Service in front of the webhook', parseService)
    .option(
      '--service-account <namespace/name>',
      'the account that the webhook runs as, to bind its role to',
      namespacedName(isDnsSubdomain, 'patchbay/patchbay'),
    )
    .option(
      '--sync-account <namespace/name>',
      "the account that sync runs as, to bind the role for the config's objects to",
      namespacedName(isDnsSubdomain, 'patchbay/patchbay-sync'),
    )
    .option('--sync-prune', 'give that role what sync --prune needs')
    .option('--ca-bundle <file>', "the PEM certificates that vouch for the webhook's own; repeatable", repeatable)
    .option('--name <name>', 'the name of both configurations', objectName, 'patchbay')
    .addOption(
      new Option('--failure-policy <policy>', 'while the webhook is down').choices(['Fail', 'Ignore']).default('Fail'),
    )
    .option('--timeout <seconds>', 'how long the API server waits for an answer', integerBetween(1, 30), 10)
    .option(
      '--exclude-namespace <names>',
      "never sent, like kube-system and the Service's own; repeatable",
      addNamespaces,
    )
    .option('--opt-out', 'enforce in every namespace that is not labelled audit or disabled')
    .addHelpText(
      'after',
      examples(
        'patchbay registration --service patchbay/patchbay --ca-bundle ca.crt | kubectl apply -f -',
        'patchbay registration --url https://patchbay.example.com:8443 --failure-policy Ignore',
      ),
    )
    .action(printRegistration);
}
