// Collects replacements in a YAML text. All offsets refer to the original text.
import { bytesOf, reserve } from './memory.ts';
import { indented, joinLines } from './write.ts';

interface Span {
  readonly start: number;
  readonly end: number;
}

export class Splices {
  private readonly splices: (Span & { text: string })[] = [];

  constructor(private readonly text: string) {}

  /** Insertions at one offset come out in the order of the calls. */
  replace(start: number, end: number, text: string): void {
    reserve('document', bytesOf(text, 'kept'));
    this.splices.push({ start, end, text });
  }

  result(): string {
    reserve('document', bytesOf(this.text, 'kept'));
    let result = '';
    let at = 0;
    for (const { start, end, text } of this.splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.text.slice(at, Math.max(at, start)) + text;
      at = Math.max(at, end);
    }
    return result + this.text.slice(at);
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  lineEnd(offset: number): number {
    return this.text.indexOf('\n', offset);
  }

  columnOf(offset: number): number {
    return offset - this.lineStart(offset);
  }

  /** The column of the key that starts here, or of the anchor or tag before it. */
  indentAt(offset: number): number {
    return this.columnOf(this.beforeProperties(offset));
  }

  /** Steps back over a node's anchor and tag, on its own line. */
  beforeProperties(offset: number): number {
    // The search is bounded, since in flow style one line may be the whole document.
    const nearby = this.text.slice(Math.max(0, offset - 200), offset);
    const before = nearby.slice(nearby.lastIndexOf('\n') + 1);
    return offset - (/(?<![^\s[{,])([&!][^\s,[\]{}]*[ \t]*)+$/.exec(before)?.[0].length ?? 0);
  }

  afterColon(keyEnd: number): number {
    return this.text.indexOf(':', keyEnd) + 1;
  }

  /** The dash of the list entry that starts here. It may be on an earlier line, above comments. */
  dashBefore(offset: number, column: number): number {
    for (let line = this.lineStart(offset); ; line = this.lineStart(line - 1)) {
      const lead = this.text.slice(line, Math.min(line + column + 1, offset));
      if (line === 0 || (lead.length === column + 1 && /^[^#\n]*-$/.test(lead))) return line + column;
    }
  }

  /**
   * Removes and adds entries of a map or a list.
   *
   * @param rows the entries afterwards: the index of a span that stays, or the lines of a new entry
   */
  rearrange(spans: readonly Span[], rows: readonly (number | string[])[], inBrackets: boolean): void {
    let kept = -1;
    let added: string[][] = [];
    for (const row of [...rows, spans.length]) {
      if (typeof row !== 'number') {
        added.push(row);
        continue;
      }
      const removed = spans.slice(kept + 1, row);
      if (removed.length > 0 || added.length > 0) {
        if (inBrackets) this.fillBrackets(spans[kept], removed, spans[row], added.flat());
        else this.fillBlock(spans[kept], removed, spans[row], added.flat());
      }
      [kept, added] = [row, []];
    }
  }

  private fillBrackets(previous: Span | undefined, removed: Span[], next: Span | undefined, added: string[]): void {
    if (previous) return this.replace(previous.end, (removed.at(-1) ?? previous).end, ['', ...added].join(', '));
    const { start } = (removed[0] ?? next)!;
    this.replace(start, next?.start ?? removed.at(-1)!.end, (next ? [...added, ''] : added).join(', '));
  }

  private fillBlock(previous: Span | undefined, removed: Span[], next: Span | undefined, added: string[]): void {
    const first = (previous ?? removed[0] ?? next)!;
    const column = this.columnOf(first.start);
    const lines = joinLines(indented(added, column));
    if (previous) {
      const end = this.lineEnd(previous.end);
      if (lines) this.replace(end, end, `\n${lines}`);
      for (const { start, end } of removed) this.replace(this.lineStart(start) - 1, this.lineEnd(end), '');
    } else if (!next) {
      this.replace(first.start, this.lineEnd(removed.at(-1)!.end), lines.trimStart());
    } else {
      // The first entry may share its line with a dash, so the text goes in at its column, not at the line's start.
      const end = removed.length > 0 ? this.lineEnd(removed.at(-1)!.end) + 1 : first.start;
      const following = end + this.text.slice(end).search(/\S/);
      this.replace(first.start, following, lines && `${lines.trimStart()}\n${' '.repeat(column)}`);
    }
  }
}
