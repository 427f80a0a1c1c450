// Kyverno's `{{ }}` in a policy's values.
import { isRecord, mapValues } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import { concatenation } from '../rules/logic.ts';
import { constant, listOf, mapOf, Untranslatable, type Term } from '../rules/term.ts';
import { translateJmesPath } from './jmespath.ts';
import { keepsImageParts, variablesOf, type Scope } from './scope.ts';

// Kyverno replaces the innermost variables first, as text. A mark of private-use characters stands for each meanwhile.
const INNERMOST = /(?<!\\)\{\{(?!\{)((?:\{[^{}]*\}|[^{}])*)\}\}/g;
const MARK = /\ue000(\d+)\ue001/;

const MAX_NESTING = 5;
const MAX_LENGTH = 20_000;

/** A text whose variables have given way to marks, so that it can be parsed as JMESPath, as YAML or as a pointer. */
export class MarkedText {
  readonly text: string;
  private readonly terms: Term[] = [];

  constructor(written: string, scope: Scope) {
    if (written.length > MAX_LENGTH && /\{\{|\$\(/.test(written))
      throw new Untranslatable(`one of its texts with variables has over ${MAX_LENGTH} characters`);
    if (/[\ue000\ue001]/.test(written)) throw new Untranslatable('it holds characters of private use');
    if (/(?<!\\)\$\([^ ]+\)/.test(written))
      throw new Untranslatable(
        `Kyverno reads the $( ) in ${quote(written)} as a reference to another part of the rule`,
      );
    let text = written;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      text = text.replace(INNERMOST, (_, source: string) => {
        return `\ue000${this.terms.push(this.expression(source, variablesOf(scope))) - 1}\ue001`;
      });
    }
    if (/(?<!\\)\{\{[^]*\}\}/.test(text)) throw new Untranslatable(`the variables in ${quote(written)} cannot be read`);
    this.text = text.replace(/\\(?=\{\{|\$\()/g, '');
  }

  expression(source: string, current: Term): Term {
    // In a literal, a variable's text would be read as JSON.
    if (/`[^`]*\ue000/.test(source.replace(/`[^`\ue000]*`/g, '')))
      throw new Untranslatable('it has a variable between backticks');
    return translateJmesPath(source, current, (text) => this.string(text));
  }

  /** A part of the text, as a string. */
  string(text: string): Term {
    const parts = text.split(MARK).map((part, index) => (index % 2 ? this.terms[Number(part)]! : constant(part)));
    const only = this.variable(text);
    if (only?.type.name === 'string') return only;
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

export function mapStrings(value: unknown, termOf: (text: string) => Term): Term {
  if (typeof value === 'string') return termOf(value);
  if (Array.isArray(value)) return listOf(value.map((item) => mapStrings(item, termOf)));
  if (!isRecord(value)) return constant(value);
  if (Object.keys(value).some(hasVariable))
    throw new Untranslatable('it computes a key inside a value that it sets whole');
  return mapOf(mapValues(value, (member) => mapStrings(member, termOf)));
}

export function termOfValue(value: unknown, scope: Scope): Term {
  return mapStrings(value, (text) => termOfText(text, scope));
}

/** For the fields that hold JMESPath without braces, such as `list`. */
export function termOfExpression(source: string, scope: Scope, current = variablesOf(scope)): Term {
  const marked = new MarkedText(source, scope);
  return marked.variable(marked.text.trim()) ?? marked.expression(marked.text, current);
}
