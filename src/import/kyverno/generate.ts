// A `generate` rule that a Namespace triggers, as an entry of the config's `objects`.
import * as z from 'zod';
import { isRecord, valueAt, withoutKey, type JsonRecord } from '../../kube/json.ts';
import { groupVersionOf, pluralOf } from '../../kube/kinds.ts';
import { quote } from '../../kube/text.ts';
import type { ImportedObject } from '../inventory.ts';
import { fieldAt } from '../rules/access.ts';
import { and, matchesWildcard, or, relation } from '../rules/logic.ts';
import { hasAnnotations, OPERATIONS, type MatchEntry } from '../rules/steps.ts';
import { asOption, cel, constant, FALSE, textOf, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { parseStrictly, withoutEmpty } from '../source.ts';
import { withContext } from './context.ts';
import { targetsOf } from './match.ts';
import { anyRule, entriesOfRule, type PolicySetting } from './mutate.ts';
import { conditionsOf } from './preconditions.ts';
import { scopeFor, type Scope } from './scope.ts';
import { termOfText, termOfValue } from './variables.ts';

const generateRule = anyRule.extend({
  generate: z.strictObject({
    apiVersion: z.string().optional(),
    kind: z.string().default(''),
    name: z.string().default(''),
    namespace: z.string().default(''),
    synchronize: z.boolean().nullish(),
    generateExisting: z.boolean().nullish(),
    orphanDownstreamOnPolicyDelete: z.boolean().nullish(),
    data: z.record(z.string(), z.unknown()).nullish(),
    clone: z.strictObject({ namespace: z.string().optional(), name: z.string().optional() }).nullish(),
    cloneList: z.looseObject({}).nullish(),
    foreach: z.array(z.unknown()).nullish(),
  }),
});

type Generate = z.infer<typeof generateRule>['generate'];

/** What the rule's policy says about the namespaces that exist. */
interface GenerateDefaults {
  readonly generateExisting: boolean;
  readonly created: string;
}

/** An entry of `objects` goes by the namespace alone, which here is the object. */
function byNamespace(entry: MatchEntry, condition: Term, { object, namespace }: Scope): JsonRecord {
  const { namespaces, names, objectSelector, annotations = {}, users, groups } = entry;
  if (users ?? groups) throw new Untranslatable('it depends on who creates the namespace');
  const isNamed = names && namespaces ? or(...names.map((name) => matchesWildcard(namespace, name))) : TRUE;
  const when = and(entry.when, isNamed, ...hasAnnotations(object, annotations), condition);
  return withoutEmpty({
    namespaces: namespaces ?? names,
    namespaceSelector: objectSelector,
    when: when === TRUE ? '' : when.text,
  });
}

function literalOf(written: string, what: string, scope: Scope): string {
  const text = textOf(termOfText(written, scope));
  if (text) return text;
  throw new Untranslatable(`it computes ${what}, and the rights of patchbay sync go by that`);
}

function contentOf(generate: Generate, scope: Scope): Pick<ImportedObject, 'copy' | 'manifest' | 'apiResource'> {
  const { kind, data, clone, apiVersion = 'v1' } = generate;
  const name = literalOf(generate.name, "the object's name", scope);
  if (clone?.name) {
    if (kind !== 'ConfigMap' && kind !== 'Secret')
      throw new Untranslatable(`it clones a ${kind}, and patchbay sync copies only ConfigMaps and Secrets`);
    const [namespace, source] = [clone.namespace ?? '', clone.name].map((text) => literalOf(text, 'its source', scope));
    scope.notes.add("The copies get the source's data, but not its labels and annotations.");
    return {
      copy: withoutEmpty({ apiResource: pluralOf(kind), namespace, name: source, as: name === source ? '' : name }),
    };
  }
  if (!data) throw new Untranslatable('it has neither data nor clone');
  const { labels, annotations, ownerReferences, finalizers } = isRecord(data.metadata)
    ? data.metadata
    : ({} as JsonRecord);
  if (ownerReferences ?? finalizers) throw new Untranslatable('its object has owners or finalizers');
  const body = ['apiVersion', 'kind', 'metadata'].reduce(withoutKey, data);
  const content = { metadata: withoutEmpty({ name, labels, annotations }), ...body };
  const { group } = groupVersionOf({ apiVersion });
  const custom = scope.inputs.customKinds.find((known) => known.kind === kind && known.group === group);
  if (custom?.namespaced === false) throw new Untranslatable(`a ${kind} is in no namespace`);
  const isIrregular = custom && !custom.apiResource.startsWith(`${pluralOf(kind)}.`);
  const manifest = { apiVersion, kind, ...(asOption(termOfValue(content, scope)) as JsonRecord) };
  return { manifest, apiResource: isIrregular ? custom.apiResource : undefined };
}

/** Without `generateExisting`, a rule for CREATE alone has made nothing in the namespaces that are older than its policy. */
function isNewer({ object }: Scope, created: string): Term {
  if (!created)
    throw new Untranslatable(
      'it is only for new namespaces, and its policy has no creationTimestamp to tell which those are',
    );
  const time = (text: Term): Term => cel({ name: 'timestamp' })`timestamp(${text})`;
  const own = fieldAt(object, ['metadata', 'creationTimestamp']);
  return or(cel(TRUE.type)`!has(${own})`, relation(time(own), '>=', time(constant(created))));
}

export function objectOfRule(
  written: JsonRecord,
  setting: PolicySetting,
  existing: GenerateDefaults,
): Omit<ImportedObject, 'name' | 'origin' | 'notes'> {
  const rule = parseStrictly(generateRule, written);
  const { generate } = rule;
  const [target, other] = targetsOf(rule.match, setting.inputs.customKinds);
  if (target?.kind !== 'Namespace' || other) throw new Untranslatable('another kind than Namespace triggers it');
  if (generate.foreach?.length || valueAt(generate.cloneList, ['kinds']))
    throw new Untranslatable('it makes a list of objects, and each entry of `objects` names one');

  const [onCreate, onUpdate] = OPERATIONS.map((operation) => {
    const scope = withContext(scopeFor({ ...setting, variable: 'namespaceObject' }, target, operation), rule.context);
    const [entries, condition] = [entriesOfRule(rule, setting, scope), and(...conditionsOf(rule.preconditions, scope))];
    return entries && condition !== FALSE ? { ...entries, condition, scope } : undefined;
  });
  if (!onCreate) throw new Untranslatable('a new namespace does not trigger it');
  const { scope } = onCreate;
  if (termOfText(generate.namespace, scope).text !== scope.namespace.text)
    throw new Untranslatable(
      `it makes its object in ${quote(generate.namespace)}, not in the namespace that triggers it`,
    );
  // Opting a namespace in is an update of it, which triggers most rules in Kyverno too.
  const isForAll = !!onUpdate || (generate.generateExisting ?? existing.generateExisting);
  const condition = and(onCreate.condition, isForAll ? TRUE : isNewer(scope, existing.created));
  const match = onCreate.match.map((entry) => byNamespace(entry, condition, scope));
  const content = contentOf(generate, scope);

  setting.notes.add(`patchbay sync leaves alone each ${generate.kind} ${generate.name} that Kyverno has made.`);
  if (generate.synchronize) {
    const goesWithRule = !content.copy && !generate.orphanDownstreamOnPolicyDelete;
    setting.notes.add(
      goesWithRule
        ? 'Kyverno deletes those with the rule; run patchbay sync --apply right after that.'
        : 'Once the rule is gone, delete those, so that patchbay sync makes them and keeps them current.',
    );
  }
  const isEverywhere = match.some((entry) => Object.keys(entry).length === 0);
  const oneOrList = (entries: JsonRecord[]): unknown => (entries.length === 1 ? entries[0] : entries);
  return {
    match: !isEverywhere ? oneOrList(match) : generate.kind === 'Secret' ? { namespaces: ['*'] } : undefined,
    except: oneOrList(onCreate.except.map((entry) => byNamespace(entry, TRUE, scope))),
    createOnly: generate.synchronize ? undefined : true,
    ...content,
  };
}
