import { MAX_COMMENT_BYTES } from '../../../src/cli/markdown.ts';
import { secretsHider } from '../../../src/preview/secrets.ts';
import { projects } from '../../support/command.ts';
import { proseOf } from '../../support/markdown.ts';
import { configDocument, pod } from '../../support/requests.ts';

const project = projects();

const agent = (image) => ({ mutator: 'sidecar', options: { containers: [{ name: 'agent', image }] } });
const copying = (expression, more) => ({
  mutator: 'labels',
  options: { annotations: { copy: `\${{ ${expression} }}` }, ...more },
});
const DENY = { mutator: 'privileged', options: { onViolation: 'deny' } };
const privileged = (name) => pod({ containers: [{ name, securityContext: { privileged: true } }] }, { name });
const streamOf = (objects) => objects.map((object) => JSON.stringify(object)).join('\n');

test('denials come first, and objects with the same diff share it', async () => {
  const { run } = project([agent('agent:2'), DENY], { 'old.json': configDocument([agent('agent:1')]) });
  const input = streamOf([pod({}, { name: 'a' }), pod({}, { name: 'b' }), privileged('root')]);
  const { status, stdout } = await run('preview - -o markdown --baseline old.json', { input });
  expect(status).toBe(1);
  expect(stdout.replace(/(?<=step privileged: ).*(?=`)/, '…').replaceAll('`', "'")).toBe(`### Patchbay preview

3 objects: 2 different, 1 newly denied, 0 newly allowed, 0 as with the baseline

'note: assumed no labels or annotations on namespace default; give them with --namespace-file'

| Object | Result | File |
| --- | --- | --- |
| 'Pod default/root' | newly denied | '<stdin>:3' |
| 'Pod default/a' | different | '<stdin>:1' |
| 'Pod default/b' | different | '<stdin>:2' |

#### 'Pod default/root'

- **denied:** 'step privileged: …'

#### 'Pod default/a', 'Pod default/b'

'''diff
  spec:
    initContainers:
      - name: agent
-       image: agent:1  # sidecar
+       image: agent:2
'''
`);
});

test("users' text stays text", async () => {
  const evil = 'EVIL` | @EVIL <b>EVIL\n```\n# EVIL [EVIL](x)\u202e';
  const files = {
    [`in/${evil}.json`]: pod({}, { name: evil, namespace: evil }),
    'in/b.json': privileged(evil),
    [`in/${evil}.yaml`]: '[',
  };
  const steps = [copying('object.metadata.name', { fromNamespace: ['team'] }), DENY];
  const { status, stdout } = await project(steps, files).run('preview in -o markdown --explain');
  expect(status).toBe(2);
  expect(stdout).toMatch(/incomplete.*EVIL[^]*assumed no labels.*EVIL[^]*denied:.*EVIL[^]*copy: .*EVIL/);
  expect(await proseOf(stdout)).not.toContain('EVIL');
  expect(stdout).not.toContain('\u202e');
});

test('a long report fits, keeps the denial and says what it lacks', async () => {
  const pods = Array.from({ length: 300 }, (_, index) => pod({}, { name: `${'a'.repeat(200)}-${index}` }));
  const input = streamOf([...pods, privileged('root')]);
  const { stdout } = await project([copying('object.metadata.name'), DENY]).run('preview - -o markdown', { input });
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(MAX_COMMENT_BYTES);
  expect(stdout).toMatch(/301 objects: 300 changed[^]*objects of 301[^]*\*\*denied:[^]*sections of 301/);
});

test('secrets are in no diff, message or explanation', async () => {
  const secret = (name) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { a: 'hunter2' } });
  const env = [{ name: 'DSN', value: 'hunter3' }];
  const steps = [
    { mutator: 'patch', options: { apiResources: ['secrets'], overrides: { stringData: { a: 'hunter4' } } } },
    copying('object.stringData.a', { apiResources: ['secrets'] }),
    { mutator: 'patch', name: 'env', options: { remove: ['/spec/containers/app/env'] } },
    {
      mutator: 'require',
      options: {
        apiResources: ['secrets'],
        that: "${{ object.metadata.name != 'denied' }}",
        message: 'not ${{ object.stringData.a }}',
      },
    },
  ];
  const { run } = project(steps);
  const input = streamOf([secret('changed'), secret('denied'), pod({ containers: [{ name: 'app', env }] })]);
  const { stdout } = await run('preview - -o markdown --explain', { input });
  expect(stdout).not.toContain('hunter');
  expect(stdout).toMatch(/denied:.*not \(hidden 1\)[^]*- +a: \(hidden 1\).*\n\+ +a: \(hidden 2\)[^]*name: DSN/);
});

describe('credentials that steps remove, extend or quote', () => {
  const removing = (name, apiResources, ...remove) => ({ mutator: 'patch', name, options: { apiResources, remove } });
  const { run } = project([
    removing('secret', ['secrets'], '/stringData/old'),
    removing('map', ['configmaps'], '/data/DB_PASSWORD', '/data/app.yaml'),
    removing('token', ['pods'], '/metadata/annotations/example.com~1api-token'),
    { mutator: 'sidecar', options: { appendEnv: [{ name: 'JAVA_TOOL_OPTIONS', value: '-x' }] } },
    {
      mutator: 'require',
      name: 'quoting',
      options: { apiResources: ['secrets'], that: '${{ !has(object.data) }}', message: 'not ${{ object.data.a }}' },
    },
  ]);
  const object = (kind, fields) => ({ apiVersion: 'v1', kind, metadata: { name: 'a' }, ...fields });
  const env = [{ name: 'JAVA_TOOL_OPTIONS', value: '-Xmx1g -Ddb.password=hunter4' }];
  const input = streamOf([
    object('Secret', { stringData: { old: 'hunter1' } }),
    object('ConfigMap', { data: { DB_PASSWORD: 'hunter2', 'app.yaml': 'port: 1\npassword: hunter3' } }),
    pod({ containers: [{ name: 'app', env }] }, { annotations: { 'example.com/api-token': 'hunter5' } }),
    object('Secret', { data: { a: 'hunter66' } }),
  ]);
  const preview = (flags) => run(`preview - --explain -o ${flags}`, { input });

  test.each(['diff', 'markdown'])('are in -o %s only with --show-secrets', async (format) => {
    const { stdout } = await preview(format);
    expect(stdout).not.toContain('hunter');
    expect(stdout).toMatch(/old: \(hidden[^]*DB_PASSWORD: \(hidden[^]*port: 1/);
    expect(new Set((await preview(`${format} --show-secrets`)).stdout.match(/hunter\d/g)).size).toBe(6);
  });

  test("leave the rest of a variable in the terminal's diff", async () => {
    expect((await preview('diff')).stdout).toMatch(/\+ +value: "?-Xmx1g -Ddb.password=\(hidden \d\) -x/);
  });

  test.each(['json', 'yaml --partial'])('are whole in -o %s, and not on standard error', async (format) => {
    const { stdout, stderr } = await preview(format);
    expect([stdout, stderr]).toEqual([expect.stringContaining('hunter4 -x'), expect.stringContaining('not (hidden')]);
    expect([stdout.includes('(hidden'), stderr.includes('hunter')]).toEqual([false, false]);
  });
});

describe('what is hidden', () => {
  const variable = (name, value) => ({ name, value });
  const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
  const SECRET = { kind: 'Secret', data: { pin: 'MQ==', password: btoa('say "hunter2"') } };
  const POD = { env: [variable('OPTIONS', '-Dcode=hunter2'), variable('MODE', 'production')] };

  test.each([
    ['short data', SECRET, SECRET, { kind: 'Secret', data: { pin: '(hidden 1)', password: '(hidden 2)' } }],
    ['a copy of data', SECRET, `{"password":"${SECRET.data.password}"}`, '{"password":"(hidden 1)"}'],
    ['what was applied before', SECRET, { [LAST_APPLIED]: '{"pin":"Mg=="}' }, { [LAST_APPLIED]: '(hidden 1)' }],
    ["a config's credential", POD, variable('API_KEY', 'x'), variable('API_KEY', '(hidden 1)')],
    ['a written variable', POD, variable('OPTIONS', '-Dcode=hunter2 -x'), variable('OPTIONS', '(hidden 1) -x')],
    ['a flag', POD, ['--db-password=x --port=1'], ['--db-password=(hidden 1) --port=1']],
    [
      "a flag's next argument",
      POD,
      ['--password', 'x', '--auth', '-v', 'y'],
      ['--password', '(hidden 1)', '--auth', '-v', 'y'],
    ],
    ['a flag in a script', POD, 'login --api-token x --auth -v', 'login --api-token (hidden 1) --auth -v'],
    ['a header', POD, 'Authorization: Bearer x', 'Authorization: Bearer (hidden 1)'],
    ["a URL's user", POD, 'postgres://ann:x@db/shop', 'postgres://(hidden 1)@db/shop'],
    ["a custom kind's field", POD, { adminPassword: 'x', user: 'y' }, { adminPassword: '(hidden 1)', user: 'y' }],
    ['a quoted value', POD, 'PASSWORD="a b" run', 'PASSWORD="(hidden 1)" run'],
    ['in YAML', POD, 'db:\n  password: a b\n  port: 1', 'db:\n  password: (hidden 1)\n  port: 1'],
    ['in a block of YAML', POD, 'token: |\n  a\n  b\nport: 1', 'token: |\n  (hidden 1)\nport: 1'],
    ['in JSON', POD, '{"apiKey":"a\\"b","key":"c"}', '{"apiKey":"(hidden 1)","key":"c"}'],
    ['in an INI file', POD, 'client_secret = a\nport = 1', 'client_secret = (hidden 1)\nport = 1'],
    [
      'a private key',
      POD,
      '-----BEGIN EC PRIVATE KEY-----\na\n-----END',
      '-----BEGIN EC PRIVATE KEY-----\n(hidden 1)-----END',
    ],
  ])('%s', (_, written, value, expected) => {
    expect(secretsHider(written, [value], true).inObject(value)).toEqual(expected);
  });

  test.each([
    ['decoded data', SECRET, 'is "say \\"hunter2\\"", 1', 'is "(hidden 1)", 1'],
    ["a file's password", { data: { a: 'token: hunter2' } }, 'step token: "hunter2"', 'step token: "(hidden 1)"'],
    ['a variable', POD, 'cannot read "-Dcode=hunter2"', 'cannot read "(hidden 1)"'],
    [
      'lines of data',
      { kind: 'Secret', stringData: { a: 'hunter2\nhunter3\nhunter4' } },
      'hunter2\\u000ahunter3…',
      '(hidden 1)\\u000a(hidden 2)…',
    ],
  ])('%s in a message', (_, written, message, expected) => {
    expect(secretsHider(written, [], true).inMessage(message)).toBe(expected);
  });

  test.each([
    { tolerations: [{ key: 'example.com/token', value: 'reserved' }], topologyKey: 'zone' },
    { volumes: [{ secret: { secretName: 'shop-tls', items: [{ key: 'tls.key', path: 'key' }] } }] },
    { env: [variable('LEVEL', 'debug'), variable('TOKEN_FILE', '/run/token'), variable('KEYCLOAK_REALM', 'shop')] },
    { env: [variable('USE_AUTH', 'true'), { name: 'PASSWORD', valueFrom: { secretKeyRef: { key: 'password' } } }] },
    { args: ['--password=$(PASSWORD)', '--auth-mode', 'oidc', '--key-file=/a'], image: 'example.com/token:1.2' },
    { annotations: { 'secrets.example.com/inject': 'always', 'example.com/author': 'ann' } },
  ])('but in the terminal nothing of %j', (value) => {
    expect(secretsHider(value, [], false).inObject(value)).toEqual(value);
  });

  test('but not an image that is spelled like a password', () => {
    const value = { image: 'postgres:17', env: [variable('PASSWORD', 'postgres')] };
    expect(secretsHider(value, [], false).inObject(value)).toEqual({
      ...value,
      env: [variable('PASSWORD', '(hidden 1)')],
    });
  });

  test("but not a config's other values, nor a label that is spelled like a variable", () => {
    const value = { env: [variable('LEVEL', 'debug')], labels: { mode: 'production' }, secretName: 'tls' };
    expect(secretsHider(POD, [value], true).inObject(value)).toEqual(value);
  });
});
