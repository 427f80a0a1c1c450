// Kyverno's MutatingPolicy and NamespacedMutatingPolicy, with their PolicyExceptions. All three versions have one schema.
import * as z from 'zod';
import type { Imported, Inventory } from '../inventory.ts';
import { KYVERNO_DIFFERENCES } from '../kyverno/differences.ts';
import { Untranslatable } from '../rules/term.ts';
import { nameOf, ofKinds, parseStrictly, textAt, texts, withoutEmpty, type SourceNode } from '../source.ts';
import {
  celText,
  embeddable,
  mapExpressions,
  namedExpressions,
  policyFields,
  replaceUses,
  tokensOf,
  type NamedExpression,
} from './expressions.ts';
import { CelLookups } from './kyverno-lookups.ts';
import { matchResources, requestsOf, type Requests } from './match.ts';
import { importCelPolicies, type CelPolicy, type Translation } from './steps.ts';

const toggle = z.strictObject({ enabled: z.boolean().nullish() }).nullish();

const policySpec = z.strictObject({
  ...policyFields,
  matchConstraints: matchResources,
  targetMatchConstraints: matchResources.extend({ expression: z.string().nullish() }).nullish(),
  targetMatchConditions: namedExpressions,
  evaluation: z
    .strictObject({
      mode: z.enum(['Kubernetes', 'JSON', '']).nullish(),
      admission: toggle,
      background: toggle,
      mutateExisting: toggle,
      skipBackgroundRequests: z.boolean().nullish(),
      useServerSideApply: z.boolean().nullish(),
    })
    .nullish(),
  // The remaining fields do not affect the result.
  autogen: z.unknown().optional(),
  auditAnnotations: z.unknown().optional(),
  webhookConfiguration: z.unknown().optional(),
});

const exceptionSpec = z.strictObject({
  policyRefs: z.unknown(),
  matchConditions: namedExpressions,
  images: texts,
  allowedValues: texts,
  expiresAt: z.string().nullish(),
  properties: z.unknown().optional(),
  reportResult: z.unknown().optional(),
  evaluationMode: z.unknown().optional(),
});

type PolicyException = z.infer<typeof exceptionSpec> & { readonly name: string; readonly condition: string };

const references = z.looseObject({ spec: z.looseObject({ policyRefs: z.array(z.looseObject({})) }) });

function exceptionsTo(kind: string, name: string, sources: readonly SourceNode[]): PolicyException[] {
  return sources.flatMap((source) => {
    const refs = references.safeParse(source.value).data?.spec.policyRefs;
    if (!refs?.some((ref) => ref.kind === kind && ref.name === name)) return [];
    const spec = parseStrictly(exceptionSpec, source.at('spec').value);
    const parts = (spec.matchConditions ?? []).map(({ expression }) => embeddable(expression));
    const condition = parts.length > 1 ? parts.map((part) => `(${part})`).join(' && ') : (parts[0] ?? 'true');
    return { ...spec, name: nameOf(source), condition };
  });
}

/** An exception with such a list exempts nothing by itself. The policy reads the list. */
const LISTS = { allowedImages: 'images', allowedValues: 'allowedValues' } as const;

function isPartial(exception: PolicyException): boolean {
  return Object.values(LISTS).some((field) => exception[field]?.length);
}

function withExceptionLists(source: string, exceptions: readonly PolicyException[]): string {
  return replaceUses(source, 'exceptions', ({ member = '', rest }) => {
    if (!Object.hasOwn(LISTS, member)) return undefined;
    const lists = exceptions.flatMap((exception) => {
      const items = exception[LISTS[member as keyof typeof LISTS]];
      if (!items?.length) return [];
      if (exception.expiresAt)
        throw new Untranslatable(`it reads the list of the PolicyException ${exception.name}, which expires`);
      return `((${exception.condition}) ? ${celText(items)} : [])`;
    });
    return {
      text: lists.length > 1 ? `(${lists.join(' + ')})` : (lists[0] ?? '[]'),
      consumed: rest.indexOf(member) + member.length,
    };
  });
}

/** Kyverno has a later version of `format`, which writes numbers, lists and maps in other ways. */
function checkFormats(source: string): string {
  const tokens = tokensOf(source);
  const differs = tokens.some(({ text }, index) => {
    if (text !== 'format' || tokens[index - 1]?.text !== '.' || tokens[index + 1]?.text !== '(') return false;
    const pattern = tokens[index - 2]?.value;
    return typeof pattern !== 'string' || /%[.\d]*[ef]/.test(pattern);
  });
  if (differs)
    throw new Untranslatable("it may format a fraction, which Kyverno's CEL and Kubernetes' write differently");
  return source;
}

function objectsOf(requests: readonly Requests[]): string {
  return JSON.stringify(requests.map(({ apiResources, match, except }) => [apiResources, match, except]));
}

function translate(source: SourceNode, related: Related, inventory: Inventory): Translation {
  const spec = parseStrictly(policySpec, source.at('spec').value);
  const { evaluation, targetMatchConstraints, targetMatchConditions } = spec;
  const name = nameOf(source);
  const namespace = source.kind === 'MutatingPolicy' ? undefined : textAt(source.value, 'metadata', 'namespace');
  if (namespace === '') throw new Untranslatable('it does not name its namespace');
  if (evaluation?.admission?.enabled === false)
    throw new Untranslatable(
      'it changes only existing objects, and a step would change new ones too; if that is fine, enable its admission',
    );

  const requests = requestsOf([spec.matchConstraints], inventory.customKinds, namespace);
  const hasTargets = Object.keys(withoutEmpty({ ...targetMatchConstraints, matchPolicy: null })).length > 0;
  if (hasTargets) {
    // Whatever operations a target's rule names, it stands for objects.
    const resourceRules = targetMatchConstraints?.resourceRules?.map((rule) => ({
      ...rule,
      operations: ['*' as const],
    }));
    const isSame =
      !targetMatchConstraints?.expression &&
      !targetMatchConditions?.length &&
      objectsOf(requests) ===
        objectsOf(requestsOf([{ ...targetMatchConstraints, resourceRules }], inventory.customKinds, namespace));
    if (!isSame) throw new Untranslatable('it changes other objects than the one in the request, which no step does');
  }

  const exceptions = exceptionsTo(source.kind, name, related.exceptions);
  const isForPods = requests.every(({ apiResources }) => apiResources.join() === 'pods');
  const lookups = new CelLookups(
    { variables: spec.variables ?? [], namespace, isForPods },
    related.globalContextEntries,
    inventory,
  );
  const translated = (expression: string): string =>
    checkFormats(lookups.replaceIn(withExceptionLists(expression, exceptions)));
  const whole = exceptions.filter((one) => !isPartial(one));
  // As an `except`, one would have to hold for the stored object too. Only an `except` can expire, though.
  const conditions = whole.flatMap(({ name: exception, condition, expiresAt }): NamedExpression[] =>
    expiresAt ? [] : [{ name: `except-${exception}`, expression: `!(${condition})` }],
  );
  const except = whole.flatMap(({ name: exception, condition, expiresAt: until }) => {
    if (!until) return [];
    const when = replaceUses(translated(condition), 'object', ({ args }) => (args ? undefined : 'request.object'));
    return { when, until, reason: `PolicyException ${exception}` };
  });
  const changesExisting = hasTargets || evaluation?.mutateExisting?.enabled;
  const takesUpdates = requests.every(({ operations }) => operations.includes('UPDATE'));
  const remedy = takesUpdates ? 'run patchbay sync' : 'add UPDATE to operations, and run patchbay sync';
  return {
    requests,
    spec: mapExpressions({ ...spec, matchConditions: [...conditions, ...(spec.matchConditions ?? [])] }, translated),
    options: { dialect: 'kyverno', useServerSideApply: evaluation?.useServerSideApply || undefined },
    except,
    notes: changesExisting ? [`Kyverno also changes the objects that exist. For those, ${remedy}.`] : [],
  };
}

/** The documents that a policy may refer to, or be referred to by. */
interface Related {
  readonly exceptions: readonly SourceNode[];
  readonly globalContextEntries: readonly SourceNode[];
}

/** Those that never run in a cluster are noted, and have no step. */
function kyvernoCelPolicies(sources: readonly SourceNode[], related: Related, inventory: Inventory): CelPolicy[] {
  return sources.flatMap((source) => {
    const setting = (...path: string[]): unknown => source.at('spec', 'evaluation', ...path).value;
    if (
      setting('mode') === 'JSON' ||
      (setting('admission', 'enabled') === false && !setting('mutateExisting', 'enabled'))
    ) {
      inventory.leftOut.add(`Passed over: ${source.title}, which Kyverno runs on no object of the cluster.`);
      return [];
    }
    return {
      name: nameOf(source),
      title: source.title,
      translate: () => translate(source, related, inventory),
    };
  });
}

/** @param taken the names of other steps */
export async function importKyvernoCel(
  documents: readonly SourceNode[],
  inventory: Inventory,
  taken: Set<string>,
): Promise<Partial<Imported> & { readonly used: readonly SourceNode[] }> {
  const sources = ofKinds(documents, ['MutatingPolicy', 'NamespacedMutatingPolicy'], 'policies.kyverno.io');
  if (sources.length === 0) return { used: [] };
  const related = {
    exceptions: ofKinds(documents, ['PolicyException'], 'policies.kyverno.io'),
    globalContextEntries: ofKinds(documents, ['GlobalContextEntry'], 'kyverno.io'),
  };
  const imported = await importCelPolicies(kyvernoCelPolicies(sources, related, inventory), inventory, taken);
  const steps = imported.steps.map((step) => ({ ...step, engine: 'kyverno-cel' as const }));
  return { ...imported, steps, differences: KYVERNO_DIFFERENCES, used: [...sources, ...Object.values(related).flat()] };
}
