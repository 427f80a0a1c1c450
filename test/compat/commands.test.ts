// The command line: flags, exit statuses, and the output that programs read.
import { loopbackCertificate } from '../support/certificate.ts';
import { documentsIn, NOW, userProject } from './project.ts';
import { digestOf, expectAsReleased } from './recording.ts';
import { patched, summariesOf, summaryOf } from './results.ts';

const project = userProject();

/** A line for each flag of a help text, for each of its choices, and for its default. */
function flagsIn(help) {
  const [, section] = /^Options:\n(.*?)(\n\n|$(?!\n))/ms.exec(help);
  const flags = section.split(/\n(?= {2}-)/).map((entry) => {
    const text = entry.replace(/\s+/g, ' ').trim();
    const [, short, long, value] = /^(?:(-\w), )?(--[\w-]+)( <)?/.exec(text);
    const choices = /choices: ((?:"\w+"(?:, )?)+)/.exec(text)?.[1].match(/\w+/g);
    // Some defaults are told in prose, which may be reworded.
    const fallback = /default: "?([\w.]+)"?[;)]/.exec(text)?.[1];
    return [
      [short, long, value && 'VALUE'].filter(Boolean).join(' '),
      ...(choices ?? []).map((choice) => `${long} ${choice}`),
      ...(fallback ? [`${long} defaults to ${fallback}`] : []),
    ];
  });
  return flags.flat().sort();
}

test.each(['patchbay', 'serve', 'preview', 'check', 'test', 'scan', 'import', 'registration'])(
  '%s has the same flags and defaults',
  async (command) => {
    const { status, stdout } = await project.run(command === 'patchbay' ? '--help' : `${command} --help`);
    expect(status).toBe(0);
    expectAsReleased('commands', `flags of ${command}`, flagsIn(stdout));
  },
);

test('exit statuses are the same', async () => {
  project.write('patchbay.yaml', project.read('examples/quickstart.yaml'));
  project.write('bad.yaml', 'apiVersion: patchbay.k8s/v1\nkind: Config\nsteps: [{ mutator: absent }]\n');
  project.write('failing.yaml', {
    ...{ apiVersion: 'patchbay.k8s/v1', kind: 'Test', name: 'fails' },
    ...{ input: 'tests/pod.yaml', expect: { unchanged: true } },
  });
  const statuses = {};
  for (const line of [
    '--version',
    'help check',
    'absent',
    'check',
    'check --absent',
    'check -c bad.yaml',
    'check -c absent.yaml',
    'check -c tenancy/config tenancy/custom-resources.yaml --kube-version 1.33',
    'preview tests/pod.yaml',
    'preview manifests.yaml -c examples/registry-cache.yaml',
    'preview absent.yaml',
    'preview -',
    'test failing.yaml',
    'test failing.yaml --update',
    'test ./failing.yaml',
    'test examples/manifests',
    'import tests/pod.yaml',
    'registration',
    'scan',
    'serve -c bad.yaml',
    'serve --in-cluster',
  ])
    statuses[line] = (await project.run(line)).status;
  expectAsReleased('commands', 'exit statuses', statuses);
});

describe('preview', () => {
  const LINE = `preview -c every-mutator.yaml --now ${NOW}`;

  test('-o json has the documented fields, and a patch from the manifest to the object', async () => {
    const input = project.read('tests/pod.yaml');
    const [{ patch, object, ...rest }] = JSON.parse((await project.run(`${LINE} -o json -`, { input })).stdout);
    expect(patched(documentsIn(input)[0], patch)).toEqual(object);
    expect(rest).toMatchObject({ kind: 'Pod', name: 'web', namespace: 'default', allowed: true, message: '' });
    expect(rest.warnings).toContainEqual(expect.stringContaining('node-selector'));
    expect(rest.steps).toContainEqual({ name: 'storage-class', outcome: 'unmatched', reason: expect.any(String) });
  });

  test('-o yaml prints the same objects, with --partial', async () => {
    const { status, stdout } = await project.run(`${LINE} -o yaml --partial manifests.yaml`);
    const objects = documentsIn(stdout).map((object) => `${object.metadata.name} ${digestOf(object)}`);
    expectAsReleased('commands', 'preview -o yaml', { status, objects: objects.join(', ') });
  });

  test('--baseline tells the same differences', async () => {
    const { status, entries } = await project.preview(
      'every-mutator.yaml',
      '--baseline',
      'examples/registry-cache.yaml',
      'manifests.yaml',
    );
    const objects = entries.map(
      ({ name, differs, baseline }) => `${name} differs: ${differs}; was ${summaryOf(baseline)}`,
    );
    expectAsReleased('commands', 'preview --baseline', { status, objects });
  });

  test.each([
    '--as admin',
    '--as ann --as-group dev --as-group on-call',
    '--namespace agents',
    '--namespace agents --now 2027-07-01',
  ])('%s has the same effect', async (args) => {
    const file = project.write(
      'privileged.yaml',
      project.read('tests/pod.yaml').replace('nginx', 'nginx, securityContext: { privileged: true }'),
    );
    const preview = await project.preview('every-mutator.yaml', file, ...args.split(' '));
    expectAsReleased('commands', `preview ${args}`, summariesOf(preview));
  });

  test('FORCE_COLOR and NO_COLOR decide on colours', async () => {
    const isColoured = async (env) => (await project.run(`${LINE} tests/pod.yaml`, { env })).stdout.includes('\u001b[');
    expect(await isColoured({})).toBe(false);
    expect(await isColoured({ FORCE_COLOR: '1' })).toBe(true);
    expect(await isColoured({ FORCE_COLOR: '1', NO_COLOR: '1' })).toBe(false);
  });
});

/** Where a webhook entry sends which namespaces, and what happens on a failure. Its rules may grow. */
function summaryOfEntry({ clientConfig: { url, service }, failurePolicy, timeoutSeconds, namespaceSelector }) {
  const address = url ?? `${service.namespace}/${service.name}:${service.port}${service.path}`;
  const selector = (namespaceSelector?.matchExpressions ?? []).map(
    ({ key, operator, values }) => `${key} ${operator} ${values}`,
  );
  return [address, failurePolicy, `${timeoutSeconds} s`, ...selector].join('; ');
}

test.each([
  ['defaults', '-c every-mutator.yaml --service tools/webhook'],
  ['custom resources', '-c tenancy/config --service tools/webhook:8443'],
  [
    'every flag',
    '-c every-mutator.yaml --url https://webhook.example:8443 --ca-bundle ca.crt --name other --failure-policy Ignore ' +
      '--timeout 3 --exclude-namespace cni,dns --exclude-namespace mesh --opt-out',
  ],
])('registration prints the same objects and entries for %s', async (name, args) => {
  const { cert } = await loopbackCertificate();
  project.write('ca.crt', cert);
  const { status, stdout } = await project.run(`registration ${args}`);
  const documents = documentsIn(stdout);
  const entries = documents.flatMap(({ webhooks = [] }) => webhooks);
  expectAsReleased('commands', `registration with ${name}`, {
    status,
    objects: documents.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort(),
    entries: Object.fromEntries(entries.map((entry) => [entry.name, summaryOfEntry(entry)])),
    hasCaBundle: entries.every(({ clientConfig }) => atob(clientConfig.caBundle ?? '').trim() === cert.trim()),
  });
});
