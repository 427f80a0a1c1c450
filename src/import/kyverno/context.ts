// The entries of a rule's `context`, as terms.
import * as z from 'zod';
import type { Requirement } from '../../kube/label-selector.ts';
import { quote } from '../../kube/text.ts';
import { asText, choose, guarded, isPresent, not, or, orElse, present } from '../rules/logic.ts';
import { asDyn, constant, formOf, mapOf, textOf, Untranslatable, type Term } from '../rules/term.ts';
import { parseStrictly } from '../source.ts';
import { parseApiPath } from './api-objects.ts';
import { partOfLookup } from './images.ts';
import type { Lookup } from './lookups.ts';
import { failWithout, inPhase, withMembers, type Scope } from './scope.ts';
import { MarkedText, termOfExpression, termOfText, termOfValue } from './variables.ts';

export const contextEntries = z
  .array(z.looseObject({ name: z.string() }))
  .max(100)
  .nullish();

const jmesPath = z.string().optional();
const variable = z.strictObject({ value: z.unknown().optional(), default: z.unknown().optional(), jmesPath });
const configMap = z.strictObject({ name: z.string(), namespace: z.string().optional() });
const globalReference = z.strictObject({ name: z.string(), jmesPath });
const imageRegistry = z.looseObject({ reference: z.string(), jmesPath });
const apiCall = z.looseObject({
  urlPath: z.string().optional(),
  method: z.string().default('GET'),
  default: z.unknown().optional(),
  jmesPath,
});

function narrowed(start: Term, path: string | undefined, scope: Scope): Term {
  return path ? termOfExpression(path, scope, start) : start;
}

function termOfVariable(fields: z.infer<typeof variable>, scope: Scope): Term {
  if (fields.value == null && !fields.jmesPath)
    throw new Untranslatable('one of its variables has neither value nor jmesPath');
  const term =
    fields.value == null
      ? termOfExpression(fields.jmesPath!, scope)
      : narrowed(termOfValue(fields.value, scope), fields.jmesPath, scope);
  if (fields.default != null && term.mayFail)
    throw new Untranslatable("a variable's default stands in where its function fails, and CEL cannot catch a failure");
  if (fields.default != null) return orElse(term, termOfValue(fields.default, scope));
  // Kyverno fails the rule for a variable that comes out as null.
  return term.mayBeNull ? { ...term, mayBeNull: false } : term;
}

function selectorIn(query: string, marked: MarkedText): Pick<Lookup, 'requirements' | 'labels'> {
  const parameters = new URLSearchParams(query);
  const other = [...parameters.keys()].find((name) => name !== 'labelSelector');
  if (other) throw new Untranslatable(`its API call has the parameter ${quote(other)}, which a read lacks`);
  const [requirements, labels]: [Requirement[], [string, Term][]] = [[], []];
  for (const part of parameters.get('labelSelector')?.split(',') ?? []) {
    const [, isAbsent, key, operator, text = ''] = /^(!?)([\w./-]+)(?:(!=|==?)([^=!()]*))?$/.exec(part.trim()) ?? [];
    const value = marked.string(text);
    if (!key || (operator === '!=' && !value.constant))
      throw new Untranslatable('its API call has a labelSelector that is not imported');
    if (!operator) requirements.push({ key, operator: isAbsent ? 'DoesNotExist' : 'Exists' });
    else if (value.constant) requirements.push({ key, operator: operator === '!=' ? 'NotIn' : 'In', values: [text] });
    else labels.push([key, value]);
  }
  return { requirements, labels };
}

function termOfCall(written: unknown, scope: Scope): Term {
  const { urlPath, method, default: fallback, jmesPath: path } = parseStrictly(apiCall, written);
  if (!urlPath || method !== 'GET')
    throw new Untranslatable('it calls a service or posts to the API server, and a step only reads objects');
  const marked = new MarkedText(urlPath.trim(), scope);
  const [address = '', query = ''] = marked.text.split('?');
  const parts = parseApiPath(address);
  if (!parts) throw new Untranslatable(`its API call ${quote(urlPath)} is for no object and no list`);
  const [namespace, name] = [parts.namespace, parts.name].map((text) =>
    text === undefined ? text : marked.string(text),
  );
  const lookup = { ...parts, namespace, name, ...selectorIn(query, marked) };
  const found = scope.inputs.lookups.find(lookup, scope);
  if (name && fallback == null) failWithout(scope, found.guard);
  const result = narrowed(name ? present(found) : mapOf({ items: found }), path, scope);
  if (fallback == null || !found.guard) return result;
  // The default stands for an object that does not exist, and takes the place of what `jmesPath` would give.
  const other = termOfValue(fallback, scope);
  const chosen = choose(found.guard, formOf(other.type) === formOf(result.type) ? result : asDyn(result), other);
  return {
    ...guarded(chosen, or(not(found.guard), isPresent(result))),
    mayBeNull: result.mayBeNull,
    mayFail: result.mayFail,
  };
}

function termOfGlobal({ name, jmesPath: path }: z.infer<typeof globalReference>, scope: Scope): Term {
  const { lookups } = scope.inputs;
  const [entryName = '', projectionName] = name.split('.');
  const { kubernetesResource: listed, apiCall: call, projections } = lookups.globalEntry(entryName);
  const projection = projections?.find((one) => one.name === projectionName);
  if (projectionName && !projection) throw new Untranslatable(`there is no projection ${quote(name)}`);
  const whole = listed
    ? lookups.find({ ...listed, namespace: listed.namespace ? constant(listed.namespace) : undefined }, scope)
    : termOfCall(call, scope);
  return narrowed(narrowed(whole, projection?.jmesPath, scope), path, scope);
}

function termOfEntry(entry: Record<string, unknown>, scope: Scope): Term {
  if (entry.variable) return termOfVariable(parseStrictly(variable, entry.variable), scope);
  if (entry.apiCall) return termOfCall(entry.apiCall, scope);
  if (entry.globalReference) return termOfGlobal(parseStrictly(globalReference, entry.globalReference), scope);
  if (entry.configMap) {
    const fields = parseStrictly(configMap, entry.configMap);
    const texts = [fields.namespace || (scope.policyNamespace ?? 'default'), fields.name];
    const [namespace, name] = texts.map((text) => asText(termOfText(text, scope)));
    const found = scope.inputs.lookups.find(
      { group: '', version: 'v1', resource: 'configmaps', namespace, name },
      scope,
    );
    failWithout(scope, found.guard);
    return present(found);
  }
  if (!entry.imageRegistry)
    throw new Untranslatable(`its variable ${quote(entry.name)} is of a sort that is not imported`);
  const fields = parseStrictly(imageRegistry, entry.imageRegistry);
  const image = asText(termOfText(fields.reference, scope));
  const member = (key: Term): Term => {
    const part = partOfLookup(image, textOf(key) ?? '');
    if (part) return part;
    throw new Untranslatable(`its variable ${quote(entry.name)} needs an image registry, which a step never calls`);
  };
  return narrowed({ ...withMembers(String(entry.name), () => undefined), member }, fields.jmesPath, scope);
}

/** Each entry sees those before it. */
export function withContext(outer: Scope, entries: z.infer<typeof contextEntries>): Scope {
  return (entries ?? []).reduce((scope, entry) => {
    let term: Term | undefined;
    const read = (phase: number): Term => (term ??= termOfEntry(entry, inPhase(scope, phase)));
    return { ...scope, context: new Map(scope.context).set(entry.name, read) };
  }, outer);
}
