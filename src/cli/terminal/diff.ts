// A diff of two objects in YAML's spelling: what differs, the keys that lead to it, and the step that did it.
import { isRecord, jsonEqual, own, type JsonRecord } from '../../kube/json.ts';
import { shorten } from '../../kube/text.ts';
import { originsOf } from '../../yaml/changes.ts';
import { reserve } from '../../yaml/memory.ts';
import { flowText, isFilledCollection, itemLines, pairLines, scalarText } from '../../yaml/write.ts';
import { blameAt, type Blame } from '../../preview/changes.ts';
import type { Paint } from './colors.ts';

interface Line {
  readonly sign: ' ' | '+' | '-';
  readonly text: string;
  readonly step?: string;
}

const STYLES = { ' ': 'dim', '+': 'green', '-': 'red' } as const;
/** Steps' names line up, unless that would push them off a narrow terminal. */
const MAX_LABEL_COLUMN = 72;
/** The memory that each level of indentation adds to a line, until that is printed. */
const INDENT_BYTES = 48;

function context(text: string): Line {
  return { sign: ' ', text };
}

function nested(lines: readonly Line[], first = '  '): Line[] {
  reserve('object', INDENT_BYTES * lines.length);
  return lines.map((line, index) => ({ ...line, text: (index === 0 ? first : '  ') + line.text }));
}

function whole(sign: Line['sign'], texts: readonly string[], step: string | undefined): Line[] {
  return texts.map((text) => ({ sign, text, step }));
}

/** Later steps may have worked on what an earlier one added, so a new value is blamed part by part. */
function addedParts(value: object, blame: Blame): Line[] {
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, item]) => addedPair(key, item, blameAt(blame, key)));
  return value.flatMap((item, index) => addedItem(item, blameAt(blame, index)));
}

function addedPair(key: string, value: unknown, blame: Blame): Line[] {
  if (!isFilledCollection(value)) return whole('+', pairLines(key, value), blame.step);
  return [...whole('+', [`${scalarText(key)}:`], blame.step), ...nested(addedParts(value, blame))];
}

function addedItem(value: unknown, blame: Blame): Line[] {
  return isFilledCollection(value) ? nested(addedParts(value, blame), '- ') : whole('+', itemLines(value), blame.step);
}

function areAlike(before: unknown, after: unknown): boolean {
  return (isRecord(before) && isRecord(after)) || (Array.isArray(before) && Array.isArray(after));
}

function compareRecords(before: JsonRecord, after: JsonRecord, blame: Blame): Line[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): Line[] => {
    const [old, now, part] = [own(before, key), own(after, key), blameAt(blame, key)];
    if (jsonEqual(old, now)) return [];
    if (areAlike(old, now)) return [context(`${scalarText(key)}:`), ...nested(compare(old, now, part))];
    return [
      ...(old === undefined ? [] : whole('-', pairLines(key, old), part.step)),
      ...(now === undefined ? [] : addedPair(key, now, part)),
    ];
  });
}

/** The field that tells a reader which entry of a list this is. */
function headingOf(before: unknown, after = before): string | undefined {
  if (!isRecord(before) || !isRecord(after)) return undefined;
  const isSteady = (key: string): boolean =>
    key in before && before[key] === after[key] && !isFilledCollection(before[key]);
  const key = ['name', 'key', ...Object.keys(before)].find(isSteady);
  return key && shorten(`${scalarText(key)}: ${flowText(before[key])}`, MAX_LABEL_COLUMN);
}

/** An entry that only holds other things, such as one of a workload's pod templates, has only its index to go by. */
function isHolder(value: unknown): boolean {
  return isRecord(value) && isFilledCollection(value) && Object.values(value).every(isRecord);
}

function compareItems(before: unknown, after: unknown, index: number, blame: Blame): Line[] {
  const heading = isHolder(before) && isHolder(after) ? `# [${index}]` : headingOf(before, after);
  const isRenamed = isRecord(before) && isRecord(after) && before.name !== after.name;
  if (heading && !isRenamed) return nested([context(heading), ...compare(before, after, blame)], '- ');
  const added = addedItem(after, blame);
  return [...whole('-', itemLines(before), added.find(({ step }) => step)?.step), ...added];
}

function compareLists(before: unknown[], after: unknown[], blame: Blame): Line[] {
  const rows: { lines: Line[]; shifts?: true; kept?: unknown }[] = [];
  let next = 0;
  const removeUpTo = (end: number): void => {
    for (; next < end; next++) {
      rows.push({ lines: whole('-', itemLines(before[next]), blame.removers?.join(', ')), shifts: true });
    }
  };
  for (const [index, origin] of originsOf(before, after).entries()) {
    if (origin === undefined) {
      rows.push({ lines: addedItem(after[index], blameAt(blame, index)), shifts: true });
      continue;
    }
    removeUpTo(origin);
    const old = before[next++];
    const isSame = jsonEqual(old, after[index]);
    rows.push(
      isSame ? { lines: [], kept: old } : { lines: compareItems(old, after[index], index, blameAt(blame, index)) },
    );
  }
  removeUpTo(before.length);
  // The neighbours of an added or removed entry show where it is.
  return rows.flatMap(({ lines, kept }, index) =>
    kept !== undefined && (rows[index - 1]?.shifts ?? rows[index + 1]?.shifts)
      ? context(`- ${headingOf(kept) ?? shorten(flowText(kept), MAX_LABEL_COLUMN)}`)
      : lines,
  );
}

function compare(before: unknown, after: unknown, blame: Blame): Line[] {
  if (Array.isArray(before) && Array.isArray(after)) return compareLists(before, after, blame);
  return compareRecords(before as JsonRecord, after as JsonRecord, blame);
}

/** A step is named on the first line of each run of its changes. The lines are safe to print. */
export function diffLines(before: unknown, after: unknown, paint: Paint, blame: Blame = {}): string[] {
  const lines = compare(before, after, blame);
  const labels = lines.map(({ step }, index) => (step === lines[index - 1]?.step ? undefined : step));
  const column = lines.reduce(
    (widest, { text }, index) =>
      labels[index] && text.length <= MAX_LABEL_COLUMN ? Math.max(widest, text.length) : widest,
    0,
  );
  return lines.map(({ sign, text }, index) => {
    const padding = ' '.repeat(Math.max(column - text.length, 0));
    const label = labels[index] ? `${padding}  ${paint('cyan', `# ${labels[index]}`)}` : '';
    return paint(STYLES[sign], `${sign} ${text}`) + label;
  });
}
