// YAML and JSON as kubectl reads them, for configs, manifests and tests alike.
import { LineCounter } from 'yaml';
import { isRecord, type Path } from '../kube/json.ts';
import { quote } from '../kube/text.ts';
import { InputError, type Problem } from './input-error.ts';
import { bytesOf, release, reserve, startFile } from './memory.ts';
import { respellingsIn, type Respelling } from './respellings.ts';
import { splitDocuments, type DocumentSpan } from './split.ts';
import { ParseError } from './syntax.ts';
import { offsetAtPath, treeOf, type SyntaxTree } from './tree.ts';
import type { ResolveOptions } from './values.ts';

/** Turns every line end into `\n`, and drops a byte order mark where kubectl does: at the start of a document. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?<=^|\n\ufeff*---.*\n)\ufeff+|(?<=\}\n)\ufeff(?=\{)/g, '');
}

/** Whether a document is one of Patchbay's own, such as a config or a test, and not a manifest. */
export function isPatchbayDocument(value: unknown): boolean {
  return isRecord(value) && typeof value.apiVersion === 'string' && value.apiVersion.startsWith('patchbay.k8s/');
}

interface FileContext {
  readonly text: string;
  readonly options: ResolveOptions;
  problemAt(offset: number, message: string): Problem;
}

/** Runs `parse`, and turns a `ParseError`, whose offset counts from the span's start, into an `InputError`. */
function locatingErrors<T>(source: FileContext, { start, end }: DocumentSpan, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const last = source.text[end - 1] === '\n' ? end - 1 : end;
    throw new InputError([source.problemAt(Math.min(start + error.offset, last), error.message)]);
  }
}

/** The tree that was last asked for. No other is kept, since a tree takes a hundred times the memory of its text. */
let cached: { document: YamlDocument; tree: SyntaxTree } | undefined;

function dropTree(): void {
  cached = undefined;
  release('tree');
}

function keptRespellings(tree: SyntaxTree): Respelling[] {
  return Array.from(respellingsIn(tree), (respelling) => {
    reserve('command', bytesOf(respelling, 'kept'));
    return respelling;
  });
}

// Any integer past 2^53 has a run of digits this long, in each base.
const MAY_BE_ROUNDED = /(?<![a-z\d])(\d[\d_]{15}|0_*[box][\da-f_]{14})/i;

export class YamlDocument {
  /** The value as a webhook gets it: integers are doubles. Aliases share their anchor's value, so do not mutate it. */
  readonly value: unknown;
  /** The document's offsets in the file's `plainText`. */
  readonly start: number;
  readonly end: number;
  readonly isJson: boolean;
  private readonly text: string;
  private readonly valueOffset: number;
  private exactValue: unknown;
  private respelt: readonly Respelling[] | undefined;

  constructor(
    private readonly source: FileContext,
    { start, end, json }: DocumentSpan,
  ) {
    [this.start, this.end, this.isJson] = [start, end, json !== undefined];
    const written = source.text.slice(start, end);
    // kubectl adds a missing final newline, which changes the value of a block scalar.
    this.text = written.endsWith('\n') ? written : `${written}\n`;
    if (this.isJson && !isPatchbayDocument(json)) {
      [this.value, this.valueOffset] = [json, written.indexOf('{')];
      return;
    }
    const tree = this.parse(source.options);
    [this.value, this.valueOffset] = [tree.values.value, tree.root?.range[0] ?? 0];
    // Every config is asked for them, and a second tree might not fit beside its steps.
    if (isPatchbayDocument(this.value)) this.respelt = keptRespellings(tree);
    dropTree();
    reserve('command', bytesOf(this.value, 'kept'));
  }

  /** The value with a bigint for each int64 that a double would round. */
  get exact(): unknown {
    if (this.exactValue !== undefined) return this.exactValue;
    this.exactValue = MAY_BE_ROUNDED.test(this.text) ? this.tree().values.value : this.value;
    reserve('command', bytesOf(this.exactValue, 'kept', this.value));
    return this.exactValue;
  }

  /** The syntax tree, with exact integers. */
  tree(): SyntaxTree {
    if (cached?.document !== this)
      cached = { document: this, tree: this.parse({ exact: true, expansion: { size: 0 } }) };
    return cached.tree;
  }

  respellings(): readonly Respelling[] {
    if (this.respelt) return this.respelt;
    this.respelt = keptRespellings(this.tree());
    dropTree();
    return this.respelt;
  }

  /** A problem at this path, or at the nearest parent that the file has. */
  problemAt(path: Path, message: string): Problem {
    const offset = path.length > 0 ? offsetAtPath(this.tree(), path) : this.valueOffset;
    return this.source.problemAt(this.start + offset, message);
  }

  private parse(options: ResolveOptions): SyntaxTree {
    dropTree();
    return locatingErrors(this.source, this, () => {
      const tree = treeOf(this.text, this.isJson, options);
      const {
        repeated: [pair],
        keys,
        value,
      } = tree.values;
      // kubectl lets the last of two equal keys win. In a config or a test that would silently drop a rule.
      if (!pair || !isPatchbayDocument(value)) return tree;
      throw new ParseError(pair.key.range[0], `the key ${quote(keys.get(pair))} is given twice; keys must be unique`);
    });
  }
}

const PROBLEM_BYTES = 300;

/** The documents of a file, without the empty ones. Throws an `InputError` or a `MemoryLimitError`. */
export function parseYaml(written: string, file: string): YamlDocument[] {
  startFile();
  const text = plainText(written);
  const lines = new LineCounter();
  const problemAt = (offset: number, message: string): Problem => {
    if (lines.lineStarts.length === 0) for (const { index } of text.matchAll(/(?<![^\n])/g)) lines.addNewLine(index);
    reserve('command', PROBLEM_BYTES + bytesOf(message, 'printed'));
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col, message };
  };
  const source = { text, problemAt, options: { expansion: { size: 0 } } };
  return locatingErrors(source, { start: 0, end: text.length }, () => splitDocuments(text))
    .map((span) => new YamlDocument(source, span))
    .filter(({ value }) => value !== null);
}
