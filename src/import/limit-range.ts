// LimitRanges as `resources` steps.
import * as z from 'zod';
import resources from '../../mutators/resources/index.ts';
import { formatPath, jsonEqual, own, type JsonRecord } from '../kube/json.ts';
import type { StringMap } from '../kube/objects.ts';
import { parseQuantity } from '../kube/quantity.ts';
import { dnsLabel, dnsSubdomain, labelKey, quantity } from '../kube/schemas.ts';
import { listSome, quote, suggest } from '../kube/text.ts';
import { examine } from '../yaml/findings.ts';
import { takeName, type ImportedStep, type Inventory, type LimitRangeSettings } from './inventory.ts';
import { withoutEmpty, type SourceNode } from './source.ts';

const TYPES = ['Container', 'Pod', 'PersistentVolumeClaim'];

const amounts = z.record(labelKey, quantity).nullish();

const limit = z.strictObject({
  // Any other type has a prefix, such as openshift.io/Image.
  type: z.string().refine((type) => TYPES.includes(type) || type.includes('/'), {
    error: ({ input }) => `${quote(input)} is not a type of limit; ${suggest(String(input), TYPES)}`,
  }),
  default: amounts,
  defaultRequest: amounts,
  min: amounts,
  max: amounts,
  maxLimitRequestRatio: amounts,
});

const limitRange = z.object({
  metadata: z.object({ name: dnsSubdomain.optional(), namespace: dnsLabel.or(z.literal('')).nullish() }).optional(),
  spec: z.strictObject({ limits: z.array(limit).nullish() }),
});

/** With the defaults that the API server gives the LimitRange itself. */
function optionsOf(item: z.infer<typeof limit>): JsonRecord {
  const { min, max, maxLimitRequestRatio } = item;
  const limits = { ...max, ...item.default };
  const requests = { ...min, ...limits, ...item.defaultRequest };
  return withoutEmpty({ requests, limits, min, max, maxLimitRequestRatio });
}

function fullName({ name, namespace }: Pick<LimitRangeSettings, 'name' | 'namespace'>): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function importLimitRange(source: SourceNode, into: Inventory): void {
  const { metadata, spec } = source.read(limitRange);
  const identity = { name: metadata?.name ?? 'limits', namespace: metadata?.namespace || undefined };
  const items = spec.limits ?? [];
  if (items.length === 0) into.leftOut.add(`LimitRange ${fullName(identity)} has no limits.`);

  for (const [index, item] of items.entries()) {
    const entry = source.at('spec', 'limits', index);
    const { type, ...fields } = item;
    const written = Object.keys(withoutEmpty(fields));
    if (items.findIndex((other) => other.type === type) < index) {
      throw entry.error(`the type ${quote(type)} is listed twice, which the API server refuses; merge the two entries`);
    }
    if (written.length === 0) {
      into.leftOut.add(`LimitRange ${fullName(identity)} sets nothing for the type ${quote(type)}.`);
    } else if (type === 'Container') {
      const options = optionsOf(item);
      const [finding] = examine(resources.options, options).findings;
      if (finding) throw entry.error(`as a resources step, ${formatPath(finding.path)}: ${finding.message}`);
      into.limitRanges.push({ ...identity, source, options });
    } else {
      into.leftOut.add(
        `LimitRange ${fullName(identity)}: ${written.join(', ')} for the type ${quote(type)} must stay in a LimitRange, ` +
          'since the `resources` step covers containers only.',
      );
    }
  }
}

/** The defaults on which two LimitRanges differ. LimitRanger takes whichever of two defaults it meets first. */
function rivalDefaults(range: LimitRangeSettings, earlier: LimitRangeSettings): string[] {
  return ['requests', 'limits'].flatMap((kind) =>
    Object.entries((range.options[kind] ?? {}) as StringMap)
      .filter(([name, amount]) => (own(earlier.options[kind] as StringMap | undefined, name) ?? amount) !== amount)
      .map(([name]) => `${kind}.${name}`),
  );
}

type EqualLimitRanges = [LimitRangeSettings, ...LimitRangeSettings[]];

/** LimitRanges that say the same share a step, so that a copy in each of 500 namespaces does not make 500 steps. */
function groupAlike(ranges: readonly LimitRangeSettings[]): EqualLimitRanges[] {
  const groups: EqualLimitRanges[] = [];
  for (const range of ranges) {
    const alike = groups.find(
      ([first]) => !first.namespace === !range.namespace && jsonEqual(first.options, range.options),
    );
    if (alike) alike.push(range);
    else groups.push([range]);
  }
  return groups;
}

function notesOn(group: EqualLimitRanges, earlier: Map<string | undefined, LimitRangeSettings[]>): string[] {
  const notes = new Set<string>();
  if (!group[0].namespace) {
    notes.add(
      `LimitRange ${group[0].name} names no namespace, so its step applies to every namespace that opts in. Narrow it with \`match\`.`,
    );
  }
  const devices = Object.entries((group[0].options.limits ?? {}) as StringMap)
    .filter(([name, amount]) => name.includes('/') && parseQuantity(amount))
    .map(([name]) => name);
  if (devices.length > 0) {
    notes.add(
      `As with LimitRange ${fullName(group[0])}, every container gets ${listSome(devices)}. To set only a cap, remove it from \`requests\` and \`limits\`.`,
    );
  }
  for (const range of group) {
    const neighbours = range.namespace
      ? [...(earlier.get(range.namespace) ?? []), ...(earlier.get(undefined) ?? [])]
      : [...earlier.values()].flat();
    for (const other of neighbours) {
      const rivals = rivalDefaults(range, other);
      if (rivals.length === 0) continue;
      notes.add(
        `LimitRanges ${fullName(other)} and ${fullName(range)} give different defaults for ${listSome(rivals)}. Where both apply, those of ${fullName(other)} win.`,
      );
    }
    earlier.set(range.namespace, [...(earlier.get(range.namespace) ?? []), range]);
  }
  return [...notes];
}

/** A step's name has at most 63 characters, and this leaves room for a number. */
const NAME_LENGTH = 56;

export function limitRangeSteps(ranges: readonly LimitRangeSettings[]): ImportedStep[] {
  const taken = new Set(['node-selector', 'tolerations']);
  const earlier = new Map<string | undefined, LimitRangeSettings[]>();
  // A namespace's own defaults come before those for all namespaces.
  const ordered = ranges.toSorted((a, b) => Number(!a.namespace) - Number(!b.namespace));
  return groupAlike(ordered).map((group) => {
    const [first] = group;
    const namespaces = [...new Set(group.flatMap(({ namespace }) => namespace ?? []))].sort();
    const wanted = namespaces.length === 1 ? `${first.namespace}.${first.name}` : first.name;
    const stem = wanted.slice(0, NAME_LENGTH).replace(/[.-]+$/, '');
    return {
      mutator: resources.name,
      name: takeName(stem, taken),
      match: namespaces.length > 0 ? { namespaces } : undefined,
      options: first.options,
      origin: `LimitRange ${listSome([...new Set(group.map(fullName))])} (${first.source.place})`,
      notes: notesOn(group, earlier),
    };
  });
}
