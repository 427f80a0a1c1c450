// Kyverno's ClusterPolicy and Policy, as rules to import.
import * as z from 'zod';
import { isRecord, valueAt } from '../../kube/json.ts';
import { listSome } from '../../kube/text.ts';
import { Untranslatable } from '../rules/term.ts';
import type { Rule } from '../rules/translate.ts';
import type { SourceNode } from '../source.ts';
import type { ConfigMaps } from './config-maps.ts';
import { variantsOfRule } from './rule.ts';

const policy = z.looseObject({
  kind: z.string(),
  metadata: z.looseObject({ name: z.string(), namespace: z.string().nullish() }),
  spec: z.looseObject({
    rules: z.array(z.looseObject({ name: z.string() })).nullish(),
    applyRules: z.enum(['All', 'One']).nullish(),
    admission: z.boolean().nullish(),
  }),
});

type Policy = z.infer<typeof policy>;

function checkPolicy({ kind, metadata, spec }: Policy, mutateRules: number, exceptions: readonly SourceNode[]): void {
  if (kind === 'Policy' && !metadata.namespace)
    throw new Untranslatable('its Policy does not say which namespace it is for; set metadata.namespace');
  if (spec.admission === false) throw new Untranslatable('its policy does not act on admission');
  if (spec.applyRules === 'One' && mutateRules > 1) throw new Untranslatable('its policy has applyRules: One');
  if (valueAt(spec, ['webhookConfiguration', 'matchConditions']))
    throw new Untranslatable('its policy has matchConditions; move them into preconditions');
  const name = kind === 'Policy' ? `${metadata.namespace}/${metadata.name}` : metadata.name;
  const exception = exceptions.find(({ value }) => {
    const entries = valueAt(value, ['spec', 'exceptions']);
    return Array.isArray(entries) && entries.some((entry) => valueAt(entry, ['policyName']) === name);
  });
  if (exception) {
    throw new Untranslatable(
      `the PolicyException at ${exception.place} spares some objects; import without it, and write it as \`except\``,
    );
  }
}

/** `kubectl get` may print `mutate: {}` for a rule of another sort. */
function isMutating({ mutate }: Record<string, unknown>): boolean {
  return mutate != null && !(isRecord(mutate) && Object.keys(mutate).length === 0);
}

export function rulesOfPolicy(
  source: SourceNode,
  configMaps: ConfigMaps,
  exceptions: readonly SourceNode[],
  leftOut: Set<string>,
): Rule[] {
  const fields = source.read(policy);
  const { kind, metadata, spec } = fields;
  const rules = spec.rules ?? [];
  const title = `${kind} ${metadata.name}`;
  const staying = rules.filter((rule) => !isMutating(rule)).map(({ name }) => name);
  if (staying.length > 0)
    leftOut.add(`These rules of ${title} do not mutate, and stay in Kyverno: ${listSome(staying, 50)}.`);

  const failurePolicy = valueAt(spec, ['webhookConfiguration', 'failurePolicy']) ?? spec.failurePolicy;
  const names = new Set(rules.map(({ name }) => name));
  // Older versions write the rules for controllers' templates into the policy. A step for pods reaches their pods.
  const isGenerated = (name: string): boolean => names.has(/^autogen-(?:cronjob-)?(.+)/.exec(name)?.[1] ?? '');
  const mutating = [...rules.entries()].filter(([, rule]) => isMutating(rule) && !isGenerated(rule.name));
  return mutating.map(([index, rule]) => ({
    name: rule.name,
    title: `rule ${rule.name} of ${title} (${source.at('spec', 'rules', index).place})`,
    runsOnceIn: source,
    onError: failurePolicy === 'Ignore' ? 'skip' : undefined,
    variants() {
      checkPolicy(fields, mutating.length, exceptions);
      return variantsOfRule(rule, kind === 'Policy' ? metadata.namespace! : undefined, configMaps);
    },
  }));
}

/** A MutatingPolicy is never imported, but must not go unnoticed by someone who is about to remove Kyverno. */
export function ruleOfCelPolicy(source: SourceNode): Rule {
  const { kind, metadata } = source.read(policy.pick({ kind: true, metadata: true }));
  return {
    name: metadata.name,
    title: `${kind} ${metadata.name} (${source.place})`,
    variants() {
      throw new Untranslatable(
        "of Kyverno's kinds, only ClusterPolicy and Policy are read; write it as a step by hand",
      );
    },
  };
}
