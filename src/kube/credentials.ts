// Which texts are credentials, by their names and their forms.
import { LAST_APPLIED } from './annotations.ts';
import { isRecord, mapValues, type JsonRecord } from './json.ts';

/**
 * A `variable` is the value of an environment variable, a header or the like, whose name suggests no credential.
 * `entries` is a map whose keys its author chooses, as with variables. An `identifier` is a name or an image.
 */
export type Sensitivity = 'Secret' | 'credential' | 'variable' | 'entries' | 'identifier' | 'other';

const SECRET_WORD = '(?<!(?:existing|pull|tls)[_.-]?)secret';
const CREDENTIAL_WORD = `(?<!by)pass(?!ive|through)|pwd|${SECRET_WORD}|token|credential|auth(?!or(?!iz))|key(?!cloak|space|word)`;
/** A name that ends so is about a credential, and holds none: `TOKEN_FILE`, `AUTH_MODE`. */
const REFERENCE_WORD = 'name|ref|file|path|dir|url|uri|endpoint|host|port|mode|type|method|provider|enabled|ttl';
/** The end of the name of a variable, a flag or an entry that holds a credential. */
const NAME = `(?:${CREDENTIAL_WORD})[\\w.-]{0,60}(?<!${REFERENCE_WORD})`;
/** The same for a field. It takes more, since Kubernetes has many such as a toleration's `key`, and `topologyKey`. */
const FIELD = `(?:pass(?:word|wd|phrase)|pwd|token|${SECRET_WORD}|(?:api|access|secret|private|license)[_.-]?key)`;
const FLAG = `(?<![\\w-])--?[\\w.-]{0,40}?${NAME}`;
const CREDENTIAL_NAME = new RegExp(`${NAME}$`, 'i');
const CREDENTIAL_FIELD = new RegExp(`${FIELD}$`, 'i');
const CREDENTIAL_FLAG = new RegExp(`^${FLAG}$`, 'i');

const QUOTED = `"(?:[^"\\\\\\n]|\\\\.){0,4096}"|'[^'\\n]{0,4096}'`;
/** In each of these, the first group leads up to a credential, and the rest of the match is the credential. */
export const CREDENTIALS_IN_ANY_TEXT = [
  // `password=…`, `--password …` and `Authorization: Bearer …`.
  new RegExp(`(${NAME}=|${FLAG} (?!-)|authorization: ?\\w{1,20} )(${QUOTED}|[^\\s&;,]+)`, 'gi'),
  /(:\/\/)([^\s/@]+)(?=@)/g,
];
/** Not for messages, where a colon follows a step's name. */
export const CREDENTIALS_IN_FILES = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*)([^-]+)/g,
  // A block scalar of YAML, and then a value on the key's line in YAML, JSON or an INI file.
  new RegExp(`(${FIELD}: [|>][-+]?\\n( +)).*(?:\\n+\\2.*)*`, 'gi'),
  new RegExp(`(${FIELD}(?:["']:[ \\t]*|:[ \\t]+|[ \\t]{1,40}=[ \\t]*))(${QUOTED}|[^\\s|>{[].*)`, 'gi'),
];
/** A switch, a reference to a variable, or the start of what another pattern has hidden. */
export const HARMLESS_VALUE = /^(true|false|\$\(\w+\)|\$\{\w+\}|\(hidden( \d+\))?)?$/i;

function sensitivityOf(record: JsonRecord, key: string, outer: Sensitivity): Sensitivity {
  const { kind, name } = record;
  if (outer === 'Secret' || outer === 'credential') return outer;
  if (kind === 'Secret' && (key === 'data' || key === 'stringData')) return 'Secret';
  // This annotation may hold the secrets that the object had before.
  if (key === LAST_APPLIED) return 'credential';
  if (outer === 'entries') return CREDENTIAL_NAME.test(key) ? 'credential' : 'other';
  if (key === 'annotations' || (kind === 'ConfigMap' && (key === 'data' || key === 'binaryData'))) return 'entries';
  if (key === 'value' && typeof name === 'string') return CREDENTIAL_NAME.test(name) ? 'credential' : 'variable';
  if (typeof record[key] !== 'string') return outer;
  if (CREDENTIAL_FIELD.test(key)) return 'credential';
  return outer === 'other' && (key === 'name' || key === 'image') ? 'identifier' : outer;
}

/** Whether an item is a flag's value, as in `args: [--password, …]`. */
function followsCredentialFlag(list: readonly unknown[], index: number): boolean {
  const [flag, item] = [list[index - 1], list[index]];
  return typeof flag === 'string' && typeof item === 'string' && !item.startsWith('-') && CREDENTIAL_FLAG.test(flag);
}

/** Makes a function that copies a value with its strings changed. The parts that values share, their copies share too. */
export function textMapper(change: (text: string, sensitivity: Sensitivity) => string): (value: unknown) => unknown {
  const copies: Partial<Record<Sensitivity, WeakMap<object, unknown>>> = {};
  const map = (value: unknown, sensitivity: Sensitivity): unknown => {
    if (typeof value === 'string') return change(value, sensitivity);
    if (!Array.isArray(value) && !isRecord(value)) return value;
    const known = (copies[sensitivity] ??= new WeakMap());
    const copy =
      known.get(value) ??
      (Array.isArray(value)
        ? value.map((item, index) => map(item, followsCredentialFlag(value, index) ? 'credential' : sensitivity))
        : mapValues(value, (field, key) => map(field, sensitivityOf(value, key, sensitivity))));
    known.set(value, copy);
    return copy;
  };
  return (value) => map(value, 'other');
}

/** The distinct strings of each sensitivity. Versions of an object mostly have the same. */
export function textsIn(value: unknown): Record<Sensitivity, Set<string>> {
  const texts = {
    Secret: new Set<string>(),
    credential: new Set<string>(),
    variable: new Set<string>(),
    entries: new Set<string>(),
    identifier: new Set<string>(),
    other: new Set<string>(),
  };
  textMapper((text, sensitivity) => (texts[sensitivity].add(text), text))(value);
  return texts;
}

export function replaceCredentials(
  text: string,
  patterns: readonly RegExp[],
  replace: (secret: string) => string,
): string {
  const replaceOne = (match: string, lead: string): string => {
    const value = match.slice(lead.length);
    const [, mark = '', secret = value] = /^(["'])(.*)\1$/.exec(value) ?? [];
    return HARMLESS_VALUE.test(secret) ? match : lead + mark + replace(secret) + mark;
  };
  return patterns.reduce((rest, pattern) => rest.replace(pattern, replaceOne), text);
}

export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

const IN_ALL = [...CREDENTIALS_IN_ANY_TEXT, ...CREDENTIALS_IN_FILES];

export function holdsCredential(text: string): boolean {
  return IN_ALL.some((pattern) => text.search(pattern) >= 0);
}

/** The strings of a value that are a credential, or hold one. */
export function credentialsIn(value: unknown): Set<string> {
  const found = new Set<string>();
  textMapper((text, sensitivity) => {
    if (sensitivity === 'credential' ? !HARMLESS_VALUE.test(text) : holdsCredential(text)) found.add(text);
    return text;
  })(value);
  return found;
}
