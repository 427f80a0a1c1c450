import { warningsOfConfig } from '../../../src/config/warnings.ts';
import { patchbay, scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf } from '../../support/requests.ts';

const byLabel = { objectSelector: { matchLabels: { app: 'web' } } };
const fromTenant = '${{ object.metadata.annotations.cpu }}';
const copying = (...fromNamespace) => ({ mutator: 'labels', options: { fromNamespace } });
const guard = { mutator: 'require', options: { that: '${{ has(object.spec.os) }}', message: 'name the OS' } };
const warningsFor = async (step) =>
  warningsOfConfig(await configOf([{ mutator: 'privileged', ...step }]), new Date('2027-01-01')).map(
    ({ message }) => message,
  );

test.each([
  [{ match: byLabel }, /match depends on objectSelector/],
  [{ match: { when: 'object.metadata.?name.orValue("") != "x"' } }, /match depends on when/],
  [{ match: { names: ['web-*'] } }, /match depends on names/],
  [{ except: { names: ['calico-*'] } }, /depends on names alone, so any tenant can claim it/],
  [{ ...copying('team'), match: { when: 'object.metadata.name.startsWith("a")' } }, /use the clause names/],
  [{ mutator: 'labels', options: { labels: { a: '${{ request.name }}' } } }, /has no name yet/],
  [{ match: { groups: ['developers'] } }, /a Deployment steps around it/],
  [{ mode: 'audit', enforceIn: byLabel }, /enforceIn depends on objectSelector/],
  [{ except: { when: 'request.name.startsWith("calico")' } }, /any tenant can claim it/],
  [{ except: { when: "request['name'] == 'debug'" } }, /any tenant can claim it/],
  [{ except: { when: 'request.?object.metadata.name.orValue("") == "x"' } }, /any tenant can claim it/],
  [{ except: { when: '[request].exists(r, r.name == "debug")' } }, /any tenant can claim it/],
  [{ except: { namespaces: ['*'], ...byLabel } }, /any tenant can claim it/],
  [
    { except: { when: 'request.userInfo.username.startsWith("system:serviceaccount:kube-system:")' } },
    /anyone's workload/,
  ],
  [{ except: { annotations: { trusted: '*' } } }, /any tenant can claim it/],
  [{ except: { groups: ['system:serviceaccounts:kube-system'] } }, /anyone's workload/],
  [{ except: { namespaces: ['a'], until: '2026-12-31' } }, /ended on 2026-12-31/],
  [{ mutator: 'resources', options: { max: { cpu: fromTenant } } }, /options.max.cpu is computed from the object/],
  [
    { mutator: 'resources', onError: 'skip', options: { max: { cpu: 2 }, requests: { cpu: fromTenant } } },
    /onError is skip/,
  ],
  [{ ...guard, onError: 'skip' }, /onError is skip/],
  [{ ...guard, match: byLabel }, /match depends on objectSelector/],
])('%j is warned of', async (step, expected) => {
  expect(await warningsFor(step)).toEqual([expect.stringMatching(expected)]);
});

test.each([
  { match: [byLabel, { namespaces: ['team-*'] }] },
  { match: { when: 'object.metadata.namespace != request.namespace' } },
  { match: { when: 'namespaceObject.metadata.name != "x"' } },
  { except: { when: "request.namespace == 'object-store'" } },
  { match: { when: "cel.bind(name, request.namespace, name in [1, 'a'])" } },
  { except: { when: "object['metadata']['namespace'] == 'x' // not by object.metadata.name" } },
  { except: { when: "['a'].exists(object, object == request.namespace)" } },
  { except: [{ namespaces: ['storage'], ...byLabel }, { users: ['admin'] }] },
  { mutator: 'resources', match: byLabel, options: { requests: { cpu: fromTenant } } },
  { mutator: 'protect', match: byLabel, options: { apiResources: ['configmaps'] } },
  { ...copying('team'), match: { when: 'has(object.metadata.name) && object.metadata.name == "a"' } },
  { mutator: 'labels', options: { apiResources: ['services'], labels: { a: '${{ object.metadata.name }}' } } },
  guard,
])('%j is not', async (step) => {
  expect(await warningsFor(step)).toEqual([]);
});

describe('patchbay check', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);
  const check = (steps) => patchbay(['check', '-c', folder.write('p.yaml', configDocument(steps))]);

  test('warnings go to standard error, and do not fail it', async () => {
    expect(await check([{ mutator: 'privileged', match: byLabel }])).toEqual({
      status: 0,
      stdout: expect.stringMatching(/p.yaml: 1 step, no errors\n$/),
      stderr: expect.stringMatching(/p.yaml: warning: step privileged: match/),
    });
  });

  test('a bad or missing config, or a bad flag, is exit status 2 and no stack trace', async () => {
    for (const result of await Promise.all([
      check([{ mutator: 'x' }]),
      patchbay(['check', '-c', 'absent.yaml']),
      patchbay(['check', '--nope']),
    ])) {
      expect(result).toEqual({ status: 2, stdout: '', stderr: expect.not.stringContaining('    at ') });
    }
  });
});
