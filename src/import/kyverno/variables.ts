// Kyverno's `{{ }}` in a policy's values.
import { isRecord, mapValues, type Path } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import { entryAt, field } from '../rules/access.ts';
import { asText, choose, concatenation, orElse, present } from '../rules/logic.ts';
import {
  BOOLEAN,
  cel,
  constant,
  formOf,
  listOf,
  mapOf,
  MISSING,
  STRING,
  Untranslatable,
  type Term,
} from '../rules/term.ts';
import { keepsImageParts } from './images.ts';
import { translateJmesPath } from './jmespath.ts';
import { failOnError, failWithout, variablesOf, type Scope } from './scope.ts';

// Kyverno replaces the innermost variables first, as text. A mark of private-use characters stands for each meanwhile.
const INNERMOST = /(?<!\\)\{\{(?!\{)((?:\{[^{}]*\}|[^{}])*)\}\}/g;
const MARK = /\ue000(\d+)\ue001/;

const MAX_NESTING = 5;
const MAX_LENGTH = 20_000;

/** `{{@}}`: what the object has at the same place, by the positions of the patch's own entries. */
function valueInPlace({ object, pointer }: Scope): Term {
  if (!pointer?.length)
    throw new Untranslatable('it has {{@}} in a loop, an anchor or a JSON patch, where Kyverno finds no value for it');
  return pointer.reduce<Term>(
    (parent, key) => (typeof key === 'number' ? entryAt(parent, key) : field(parent, String(key))),
    object,
  );
}

/** A text whose variables have given way to marks, so that it can be parsed as JMESPath, as YAML or as a pointer. */
export class MarkedText {
  readonly text: string;
  private readonly terms: Term[] = [];
  /** The variables written as `{{- }}`, whose text Kyverno does not search for further variables. */
  private readonly shallow = new Set<Term>();

  /** @param nesting how many ConfigMaps' texts have led to this one */
  constructor(
    written: string,
    private readonly scope: Scope,
    private readonly nesting = 0,
  ) {
    if (written.length > MAX_LENGTH && /\{\{|\$\(/.test(written))
      throw new Untranslatable(`one of its texts with variables has over ${MAX_LENGTH} characters`);
    if (/[\ue000\ue001]/.test(written)) throw new Untranslatable('it holds characters of private use');
    if (/(?<!\\)\$\([^ ]+\)/.test(written))
      throw new Untranslatable(
        `Kyverno reads the $( ) in ${quote(written)} as a reference to another part of the rule`,
      );
    let text = written;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      text = text.replace(INNERMOST, (_, source: string) => `\ue000${this.terms.push(this.termOf(source)) - 1}\ue001`);
    }
    if (/(?<!\\)\{\{[^]*\}\}/.test(text)) throw new Untranslatable(`the variables in ${quote(written)} cannot be read`);
    this.text = text.replace(/\\(?=\{\{|\$\()/g, '');
  }

  private termOf(written: string): Term {
    const source = written.replace(/^\s*-/, '');
    const found = source.trim() === '@' ? valueInPlace(this.scope) : this.expression(source, variablesOf(this.scope));
    const term = found === MISSING || found.mayBeNull || this.scope.isLenient ? found : present(found);
    if (term !== found) failWithout(this.scope, found.guard);
    if (this.nesting === 0) failOnError(this.scope, found);
    if (source !== written) this.shallow.add(term);
    return term;
  }

  /** A variable that is put into a text. Kyverno then goes on to fill in the variables that it has brought along. */
  private embedded(term: Term): Term {
    const text = term.mayBeNull ? orElse(asText(term), constant('null')) : asText(term);
    const isPlain = this.shallow.has(term) || ['number', 'boolean'].includes(formOf(term.type));
    const variables = isPlain ? [] : this.scope.inputs.lookups.variablesIn(term);
    return variables.reduce((whole, variable) => {
      if (this.nesting >= MAX_NESTING || variable.startsWith('\\'))
        throw new Untranslatable(
          `a ConfigMap that it reads has ${quote(variable)}, which is escaped or leads to itself`,
        );
      const inner = new MarkedText(variable, { ...this.scope, isLenient: true }, this.nesting + 1);
      const [mark, value] = [constant(variable), inner.string(inner.text)];
      const replaced = cel(STRING)`${whole}.replace(${mark}, ${value})`;
      return value.guard ? choose(cel(BOOLEAN)`${whole}.contains(${mark})`, replaced, whole) : replaced;
    }, text);
  }

  expression(source: string, current: Term): Term {
    // In a literal, a variable's text would be read as JSON.
    if (/`[^`]*\ue000/.test(source.replace(/`[^`\ue000]*`/g, '')))
      throw new Untranslatable('it has a variable between backticks');
    return translateJmesPath(source, current, (text) => this.string(text));
  }

  /** A part of the text, as a string. */
  string(text: string): Term {
    const parts = text
      .split(MARK)
      .map((part, index) => (index % 2 ? this.embedded(this.terms[Number(part)]!) : constant(part)));
    if (this.variable(text)?.type.name === 'string') return parts[1]!;
    const whole = concatenation(parts);
    return whole.parts && keepsImageParts(whole.parts) ? { ...whole, settles: 'idempotent' } : whole;
  }

  /** The variable that a part of the text is, if it is nothing else. */
  variable(text: string): Term | undefined {
    const [mark, index] = MARK.exec(text) ?? [];
    return mark === text ? this.terms[Number(index)] : undefined;
  }
}

function hasVariable(text: string): boolean {
  return text.includes('{{') || MARK.test(text);
}

/** A string that is one variable has that variable's type. */
export function termOfText(written: string, scope: Scope): Term {
  const marked = new MarkedText(written, scope);
  return marked.variable(marked.text) ?? marked.string(marked.text);
}

export function mapStrings(value: unknown, termOf: (text: string, path: Path) => Term, path: Path = []): Term {
  if (typeof value === 'string') return termOf(value, path);
  if (Array.isArray(value)) return listOf(value.map((item, index) => mapStrings(item, termOf, [...path, index])));
  if (!isRecord(value)) return constant(value);
  if (Object.keys(value).some(hasVariable))
    throw new Untranslatable('it computes a key inside a value that it sets whole');
  return mapOf(mapValues(value, (member, key) => mapStrings(member, termOf, [...path, key])));
}

/** The scope of a part of the value that `scope` is for. */
export function scopeAt<T extends Scope>(scope: T, ...path: Path): T {
  return { ...scope, pointer: scope.pointer && [...scope.pointer, ...path] };
}

export function termOfValue(value: unknown, scope: Scope): Term {
  return mapStrings(value, (text, path) => termOfText(text, scopeAt(scope, ...path)));
}

/** For the fields that hold JMESPath without braces, such as `list`. */
export function termOfExpression(source: string, scope: Scope, current = variablesOf(scope)): Term {
  const marked = new MarkedText(source, scope);
  return marked.variable(marked.text.trim()) ?? marked.expression(marked.text, current);
}
