// A program that embeds the engine. It reads requests on standard input, and prints each one's verdict in every phase.
import { text } from 'node:stream/consumers';
import * as patchbay from 'kube-patchbay';

const { admit, loadConfig, parseQuantity } = patchbay;
const config = await loadConfig('module/patchbay.yaml');
const now = new Date('2027-01-01T00:00:00Z');
const lookup = {
  namespace: async (name) => ({ metadata: { name, labels: { team: 'looked-up' } } }),
  parent: ({ name }) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name: `parent-${name}` } }),
};

const verdicts = {};
for (const [title, request] of Object.entries(JSON.parse(await text(process.stdin)))) {
  for (const phase of title === 'creation' ? [undefined, 'mutate', 'validate', 'both', 'audit'] : ['both']) {
    const verdict = await (phase
      ? admit(config, request, { phase, lookup, now, kubeVersion: '1.33' })
      : admit(config, request));
    const steps = verdict.steps.map(({ name, outcome }) => ({ name, outcome }));
    const { allowed, code, message, warnings, patch, object } = verdict;
    verdicts[`${title}, ${phase ?? 'no options'}`] = { allowed, code, message, warnings, steps, patch, object };
  }
}

console.log(
  JSON.stringify({
    verdicts,
    exports: Object.fromEntries(Object.entries(patchbay).map(([name, value]) => [name, typeof value])),
    quantities: ['1', '100m', '0.5', '128Mi', '1G', '1e3', '1n', '1Mb', '']
      .map((one) => String(parseQuantity(one)))
      .join(' '),
    loadsFolder: await loadConfig('tenancy/config').then(() => true),
    refusesMissingFile: await loadConfig('absent.yaml').catch((error) => error instanceof Error),
  }),
);
