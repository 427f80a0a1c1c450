import { builtInMutators } from '../../mutators/index.ts';

const RESOURCES = ['pods', 'namespaces', 'deployments.apps', 'widgets.example.com'];
const OPERATIONS = ['CREATE', 'UPDATE', 'DELETE'];

/** For the options that are held against a pattern. */
const FRAGMENTS = [
  { spec: { containers: [{ name: '*', env: [] }], storageClassName: 'fast' } },
  { spec: { containers: [{ name: 'envoy' }] } },
  { metadata: { labels: {} }, spec: '${{ values.spec }}' },
  ['/metadata/labels/a'],
  '${{ object.spec.replicas }}',
];

/** For each option that a mutator's handles and reads look at, values that tell their cases apart. */
function valuesThatMatter({ handles, reads = [] }) {
  const lists = {};
  const flags = new Set();
  const texts = {};
  const add = (option, items) => (lists[option] = [...new Set([...(lists[option] ?? []), ...items])]);
  for (const { resources = [], operations = [], onlyIf = [] } of [...handles, ...reads]) {
    if (resources.option) add(resources.option, [...RESOURCES, ...(resources.among ?? [])]);
    if (operations.option) add(operations.option, OPERATIONS);
    for (const { anyOf, includes, matches } of onlyIf) {
      for (const option of anyOf) {
        if (matches) texts[option] = [...new Set([...(texts[option] ?? []), ...FRAGMENTS])];
        else if (includes) add(option, includes);
        else flags.add(option);
      }
    }
  }
  return {
    ...texts,
    // Go templates take 0, '', [] and {} for false, but only false counts as such here.
    ...Object.fromEntries([...flags].map((option) => [option, [true, false, []]])),
    ...Object.fromEntries(
      Object.entries(lists).map(([option, all]) => [option, [all, [], ...all.map((one) => [one])]]),
    ),
  };
}

/** No option, each value alone, and each value among all the other options. */
function stepsOf(mutator) {
  const values = Object.entries(valuesThatMatter(mutator));
  const everything = Object.fromEntries(values.map(([option, [first]]) => [option, first]));
  const variants = values.flatMap(([option, all]) =>
    all.flatMap((value) => [{ [option]: value }, { ...everything, [option]: value }]),
  );
  const distinct = new Map([{}, ...variants].map((options) => [JSON.stringify(options), options]));
  return [...distinct.values()].map((options) => ({ mutator: mutator.name, options }));
}

/** More kinds of request than a webhook may have matchConditions. */
const wide = {
  mutator: 'protect',
  options: {
    apiResources: Array.from({ length: 35 }, (_, index) => `widgets.v-${index}.example.com`),
    operations: ['UPDATE', 'DELETE'],
  },
};

/** Steps that between them reach every handle of every mutator. Their options are valid only as far as rules go. */
export const ruleVariants = [...builtInMutators.flatMap(stepsOf), wide];
