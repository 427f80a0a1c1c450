// Policies in CEL as `policy` steps. A policy is imported whole, or left out with its reason.
import { parse } from '../../cel/parse.ts';
import { nodesOf, textOf, type Node } from '../../cel/syntax.ts';
import { reportUnsettledPolicy } from '../../config/unsettled-policies.ts';
import type { JsonRecord } from '../../kube/json.ts';
import { builtInResourceNamed } from '../../kube/kinds.ts';
import { leftOutLine, takeName, type Imported, type ImportedStep, type Inventory } from '../inventory.ts';
import { Untranslatable } from '../rules/term.ts';
import { stemOf } from '../rules/translate.ts';
import { withoutEmpty } from '../source.ts';
import { tryLoading } from '../trial-load.ts';
import { mapExpressions, tokensOf, type PolicySpec } from './expressions.ts';
import type { Requests } from './match.ts';

export interface Translation {
  readonly requests: readonly Requests[];
  readonly spec: PolicySpec;
  /** Those of the mutator's that `spec` and `requests` do not give. */
  readonly options?: JsonRecord;
  /** Further entries of each step's `except`. */
  readonly except?: readonly object[];
  readonly notes?: readonly string[];
  /** Its engine runs it again on its own result, and would then insert a second time what a step inserts once. */
  readonly runsTwice?: boolean;
}

export interface CelPolicy {
  readonly name: string;
  /** Its kind, name and place. */
  readonly title: string;
  /** Throws an `Untranslatable`. */
  translate(): Translation;
}

type PolicyStep = Omit<ImportedStep, 'origin' | 'notes'>;

/** Without the blanks at the ends of lines, which would keep YAML from writing a block. */
function tidied(source: string): string {
  const hasLongString = tokensOf(source).some(({ text }) => text.includes('\n'));
  return (hasLongString ? source : source.replace(/[ \t\r]+$/gm, '')).trim();
}

function stepsOf({ requests, spec, options, except: more = [] }: Translation): PolicyStep[] {
  const { matchConditions, variables, mutations, failurePolicy } = mapExpressions(spec, tidied);
  if (!mutations?.length) throw new Untranslatable('it has no mutations');
  return requests.map(({ apiResources, operations, ephemeralContainers, match, except, conditions }) => {
    const entries = [...(except ? [except] : []), ...more];
    return {
      mutator: 'policy',
      onError: failurePolicy === 'Ignore' ? 'skip' : undefined,
      match,
      except: entries.length > 1 ? entries : entries[0],
      options: withoutEmpty({
        ...options,
        apiResources: apiResources.join() === 'pods' ? undefined : apiResources,
        operations: operations.join() === 'CREATE' ? undefined : operations,
        ephemeralContainers: ephemeralContainers || undefined,
        matchConditions: [...conditions, ...(matchConditions ?? [])],
        variables,
        mutations,
      }),
    };
  });
}

/** The first step that `check` refuses, and why. Asking it makes sure that the written config loads. */
async function refusalAmong(
  steps: readonly PolicyStep[],
  { reads }: Inventory,
  runsTwice = false,
): Promise<[number, string] | undefined> {
  const named = steps.map(({ mutator, onError, match, except, options }, index) => ({
    mutator,
    name: `step-${index}`,
    onError,
    match,
    except,
    options,
  }));
  const { config, refusal } = await tryLoading({ reads: reads.usedBy(steps), steps: named });
  if (refusal) {
    const withNames = refusal.reason.replace(/\bstep-(\d+)\b/g, (name, at: string) => steps[Number(at)]?.name ?? name);
    return [refusal.index ?? steps.length - 1, `its step would be refused: ${withNames}`];
  }
  let repeating: string | undefined;
  for (const step of runsTwice ? config!.steps : [])
    reportUnsettledPolicy(step, (_, problem) => (repeating ??= problem), true);
  return repeating ? [0, `with reinvocationPolicy: IfNeeded it ${repeating}, or set Never`] : undefined;
}

/** Whether an ApplyConfiguration may hold a list outside `metadata`. */
function mergesList({ mutations, variables }: PolicySpec): boolean {
  const makesList = (node: Node): boolean =>
    nodesOf(node).some((one) => one.kind === 'list' || (one.kind === 'loop' && one.result === 'list'));
  const variableMakesList = variables?.some(({ expression }) => makesList(parse(expression)));
  const values = (mutations ?? [])
    .flatMap(({ applyConfiguration }) => (applyConfiguration ? nodesOf(parse(applyConfiguration.expression)) : []))
    .flatMap((node) => ('elements' in node && node.typeName === 'Object' ? node.elements : []))
    .flatMap(({ key, value }) => (textOf(key) === 'metadata' ? [] : value));
  const readsVariable = (node: Node): boolean =>
    nodesOf(node).some((one) => one.kind === 'name' && one.name === 'variables');
  return values.some((value) => makesList(value) || (variableMakesList && readsVariable(value)));
}

/** A step knows neither the keys of a custom resource's lists, nor how to convert an object. */
function checkSchemas({ requests, spec }: Translation): void {
  const custom = requests.flatMap(({ apiResources }) => apiResources).find((name) => !builtInResourceNamed(name));
  if (custom && mergesList(spec))
    throw new Untranslatable(
      `it merges a list into ${custom}, whose keys a step does not know; write that as a JSONPatch`,
    );
  const [converted] = requests.flatMap((one) => one.converted);
  if (converted && /\bspec\b/.test(JSON.stringify([spec.matchConditions, spec.variables, spec.mutations])))
    throw new Untranslatable(
      `it is written for one version of ${converted}, and a step cannot convert the others; list them all, or set matchPolicy: Exact`,
    );
}

/** @param taken the names of other steps */
export async function importCelPolicies(
  policies: readonly CelPolicy[],
  inventory: Inventory,
  taken: Set<string>,
): Promise<Pick<Imported, 'steps' | 'failures'>> {
  const reasons = new Map<CelPolicy, string>();
  let kept: { policy: CelPolicy; step: ImportedStep }[] = [];
  for (const policy of policies) {
    try {
      const translation = policy.translate();
      const steps = stepsOf(translation);
      const [, refusal] = (await refusalAmong(steps, inventory, translation.runsTwice)) ?? [];
      if (refusal) throw new Untranslatable(refusal);
      checkSchemas(translation);
      const { notes = [] } = translation;
      for (const [index, { mutator, ...fields }] of steps.entries()) {
        const name = takeName(stemOf(policy.name), taken);
        kept.push({
          policy,
          step: { mutator, name, ...fields, origin: policy.title, notes: index === 0 ? notes : [] },
        });
      }
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      reasons.set(policy, error.message);
    }
  }
  // Steps that each load may still undo each other, or read too much together.
  while (kept.length > 1) {
    const [index, refusal] =
      (await refusalAmong(
        kept.map(({ step }) => step),
        inventory,
      )) ?? [];
    const blamed = kept[index ?? -1]?.policy;
    if (!blamed) break;
    reasons.set(blamed, refusal!);
    kept = kept.filter(({ policy }) => policy !== blamed);
  }
  return {
    steps: kept.map(({ step }) => step),
    failures: policies.flatMap((policy) =>
      reasons.has(policy) ? leftOutLine(policy.title, reasons.get(policy)!) : [],
    ),
  };
}
