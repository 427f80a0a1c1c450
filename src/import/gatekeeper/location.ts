// A mutator's `location`, and what it implies about the object.
import { quote } from '../../kube/text.ts';
import { Untranslatable } from '../rules/term.ts';

/** A field, or the entries of a list that have this value in this key. Without a value, all of them. */
export type LocationPart = string | { readonly key: string; readonly value?: string | number };

const WORD = String.raw`[\w-]+|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const PART = new RegExp(String.raw`\s*(${WORD})\s*(?:\[\s*(${WORD})\s*:\s*(\*|${WORD})\s*\]\s*)?(?:\.(?!\s*$)|$)`, 'y');

const MAX_LENGTH = 1000;

function unquoted(word: string): string {
  return /^["']/.test(word) ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word;
}

/** Reads a path such as `spec.containers[name: *].env[name: "LOG_LEVEL"]`. */
export function parseLocation(text: string): LocationPart[] {
  if (text.length > MAX_LENGTH) throw new Untranslatable(`one of its paths has over ${MAX_LENGTH} characters`);
  const parts: LocationPart[] = [];
  PART.lastIndex = 0;
  do {
    const [, name, key, value] = PART.exec(text) ?? [];
    if (name === undefined)
      throw new Untranslatable(`${quote(text)} is not a path like spec.containers[name: *].image`);
    parts.push(unquoted(name));
    if (key === undefined || value === undefined) continue;
    const wanted = /^\d+$/.test(value) ? Number(value) : unquoted(value);
    parts.push({ key: unquoted(key), value: value === '*' ? undefined : wanted });
  } while (PART.lastIndex < text.length);
  return parts;
}

/** What a mutator takes the end of its location to be. An Assign takes it for anything. */
type Terminal = 'set' | 'string' | undefined;

export interface Shape {
  readonly location: readonly LocationPart[];
  readonly terminal: Terminal;
}

function formAfter({ location, terminal }: Shape, depth: number): string | undefined {
  const next = location[depth + 1];
  if (next === undefined) return terminal;
  return typeof next === 'string' ? 'map' : `list by ${next.key}`;
}

/** Whether two mutators take one field for different things, such as a set and a list with a key. */
export function disagree(left: Shape, right: Shape): boolean {
  for (const [depth, part] of left.location.entries()) {
    const other = right.location[depth];
    if (other === undefined || (typeof part === 'string' && part !== other)) return false;
    const [one, theirs] = [formAfter(left, depth), formAfter(right, depth)];
    if (one === undefined || theirs === undefined) return false;
    if (one !== theirs) return true;
  }
  return false;
}
