// Compares the `values` as they are written with what the config's expressions do with them.
import type { Flow } from '../cel/flows.ts';
import type { Config } from '../engine/config.ts';
import { mayRead, type Expression } from '../engine/expression.ts';
import { splitTemplate, type ComputedOption } from '../engine/template.ts';
import { isRecord, isWithin, valueAt, type Path } from '../kube/json.ts';
import { nearestOf, shorten } from '../kube/text.ts';
import { problemsIn, type Finding } from '../yaml/findings.ts';
import type { Problem } from '../yaml/input-error.ts';
import type { Respelling } from '../yaml/respellings.ts';
import { conditionsOfKinds } from './reads.ts';
import { valuesIn, type ValuesSource } from './values.ts';
import { typeInManifest, withText } from './wanted-objects.ts';

interface Use {
  readonly expression: Expression;
  /** What becomes of the expression's result before the step gets it. */
  readonly convert?: (result: unknown) => unknown;
}

function asText(value: unknown): unknown {
  return typeof value === 'object' ? value : JSON.stringify(value);
}

/** @param convertWhole what becomes of an expression that is a whole option. One inside a string becomes text. */
function usesIn(computed: readonly ComputedOption[], convertWhole: (result: unknown, path: Path) => unknown): Use[] {
  return computed.flatMap(({ expressions, text, path }) => {
    const convert = splitTemplate(text).length > 1 ? asText : (result: unknown) => convertWhole(result, path);
    return expressions.map((expression) => ({ expression, convert }));
  });
}

function usesOfValues(config: Config): Use[] {
  const { steps, except = [], objects = [] } = config;
  const entries = [
    ...except,
    ...steps.flatMap((step) => [step.match, step.except, step.enforceIn].flatMap((list) => list ?? [])),
    ...objects.flatMap((object) => [...(object.match ?? []), ...object.except]),
  ];
  const conditions = new Set([...entries.flatMap(({ when }) => when ?? []), ...conditionsOfKinds(config)]);
  const inOptions = steps.flatMap(({ computed, mutator }) =>
    usesIn(computed, (result, path) => mutator.mendComputed?.(result, path)),
  );
  const inManifests = objects.flatMap((object) =>
    usesIn(object.template?.computed ?? [], (result, path) => withText(result, typeInManifest(object, path))),
  );
  return [...[...conditions].map((expression) => ({ expression })), ...inOptions, ...inManifests].filter(
    ({ expression }) => mayRead(expression, ['values']),
  );
}

function leadsTo(from: Flow['from'], path: Path): boolean {
  return from.every((selector, depth) => {
    const key = path[depth];
    return key !== undefined && (typeof selector === 'function' ? selector(key) : selector === key);
  });
}

/** Whether the expression, or the option that it stands in, makes text of the scalar at this path of the values. */
function makesText({ expression, convert }: Use, values: unknown, path: Path): boolean {
  const { intoText, intoResult } = expression.flowsOf('values');
  if (intoText.some((from) => from.length === path.length && leadsTo(from, path))) return true;
  return intoResult.some(({ from, at }) => {
    if (!leadsTo(from, path)) return false;
    const part = valueAt(values, path.slice(0, from.length));
    const result = at.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), part);
    return typeof valueAt(convert?.(result), [...at, ...path.slice(from.length)]) === 'string';
  });
}

function findingFor({ path, written, read, isKey }: Respelling, use?: Use): Finding {
  const where = use ? `, and ${shorten(use.expression.source, 200)} uses it as text` : '';
  const message = `YAML reads ${isKey ? 'the key ' : ''}${written} as ${read}${where}; put it in quotes, or write ${read} if you mean that`;
  return { path, message };
}

/**
 * The scalars that would reach an object, or be compared with its text, in another spelling than their author's. As a
 * number or a boolean, `0644` and `yes` stay welcome.
 *
 * @param sources in the order that they merge
 */
export function respeltValues(config: Config, sources: readonly ValuesSource[]): Problem[] {
  const uses = usesOfValues(config);
  return sources.flatMap((source, index) => {
    const { document, root } = source;
    const findings = document.respellings().flatMap((respelling): Finding[] => {
      if (!isWithin(respelling.path, root)) return [];
      const path = respelling.path.slice(root.length);
      const readers = uses.filter(({ expression }) => mayRead(expression, ['values', ...path.map(String)]));
      if (respelling.isKey) {
        const asWritten = ['values', ...path.slice(0, -1).map(String), respelling.written];
        const isRead = readers.length > 0 || uses.some(({ expression }) => mayRead(expression, asWritten));
        return isRead ? [findingFor(respelling)] : [];
      }
      const isReplaced =
        valueAt(config.values, path) !== valueAt(valuesIn(source), path) ||
        sources.slice(index + 1).some((later) => valueAt(valuesIn(later), path) !== undefined);
      const use = isReplaced ? undefined : readers.find((reader) => makesText(reader, config.values, path));
      return use ? [findingFor(respelling, use)] : [];
    });
    return problemsIn(document, findings);
  });
}

/** A config's respelt keys outside its values. They load, as stored configs have them, and as kubectl takes them. */
export function respeltKeys({ document, root }: ValuesSource): Problem[] {
  const keys = document.respellings().filter(({ isKey, path }) => isKey && !isWithin(path, root));
  return problemsIn(
    document,
    keys.map((key) => findingFor(key)),
  );
}

/** The keys that no expression reads. Such a key is most often misspelt, and leaves a default in force. */
export function unreadValues(config: Config, sources: readonly ValuesSource[]): Problem[] {
  const reads = usesOfValues(config).flatMap(({ expression }) => expression.reads);
  const unreadIn = (map: unknown, parent: readonly string[]): Finding[] =>
    Object.entries(isRecord(map) ? map : {}).flatMap(([key, value]) => {
      const path = [...parent, key];
      if (mayRead({ reads }, path)) return unreadIn(value, path);
      const siblings = reads.flatMap((read) => (isWithin(read, parent) && read[parent.length]) || []);
      const meant = nearestOf(key, siblings.map(String));
      return {
        path: path.slice(1),
        message: `no expression of the config reads it${meant ? `; did you mean "${meant}"?` : ''}`,
      };
    });
  return sources.flatMap((source) => problemsIn(source.document, unreadIn(valuesIn(source), ['values']), source.root));
}
