// Keeps credentials out of a report that more people read than may read the manifests. CI masks only its own log.
import { LAST_APPLIED } from '../kube/annotations.ts';
import { isRecord, mapValues, type JsonRecord } from '../kube/json.ts';
import { quote } from '../kube/text.ts';

/**
 * A `variable` is the value of an environment variable, a header or the like, whose name suggests no credential.
 * `entries` is a map whose keys its author chooses, as with variables. An `identifier` is a name or an image.
 */
type Sensitivity = 'Secret' | 'credential' | 'variable' | 'entries' | 'identifier' | 'other';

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
const IN_ANY_TEXT = [
  // `password=…`, `--password …` and `Authorization: Bearer …`.
  new RegExp(`(${NAME}=|${FLAG} (?!-)|authorization: ?\\w{1,20} )(${QUOTED}|[^\\s&;,]+)`, 'gi'),
  /(:\/\/)([^\s/@]+)(?=@)/g,
];
/** Not for messages, where a colon follows a step's name. */
const IN_FILES = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*)([^-]+)/g,
  // A block scalar of YAML, and then a value on the key's line in YAML, JSON or an INI file.
  new RegExp(`(${FIELD}: [|>][-+]?\\n( +)).*(?:\\n+\\2.*)*`, 'gi'),
  new RegExp(`(${FIELD}(?:["']:[ \\t]*|:[ \\t]+|[ \\t]{1,40}=[ \\t]*))(${QUOTED}|[^\\s|>{[].*)`, 'gi'),
];
/** A switch, a reference to a variable, or the start of what another pattern has hidden. */
const HARMLESS = /^(true|false|\$\(\w+\)|\$\{\w+\}|\(hidden( \d+\))?)?$/i;
/** A shorter secret is hidden only in its own place: elsewhere, the same letters are a coincidence. */
const MIN_SEARCHED_LENGTH = 6;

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
function textMapper(change: (text: string, sensitivity: Sensitivity) => string): (value: unknown) => unknown {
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
function textsIn(value: unknown): Record<Sensitivity, Set<string>> {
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

function replaceCredentials(text: string, patterns: readonly RegExp[], replace: (secret: string) => string): string {
  const replaceOne = (match: string, lead: string): string => {
    const value = match.slice(lead.length);
    const [, mark = '', secret = value] = /^(["'])(.*)\1$/.exec(value) ?? [];
    return HARMLESS.test(secret) ? match : lead + mark + replace(secret) + mark;
  };
  return patterns.reduce((rest, pattern) => rest.replace(pattern, replaceOne), text);
}

/** The forms that secrets take in messages: quoted, escaped or cut short. The longest is first, as it may hold another. */
function spellingsOf(texts: readonly string[]): string[] {
  const spellings = texts.flatMap((text) => [
    text,
    quote(text).replace(/^"|["…]$/g, ''),
    ...(text.match(/\S.{0,63}/g) ?? []),
  ]);
  return [...new Set(spellings)]
    .filter(({ length }) => length >= MIN_SEARCHED_LENGTH)
    .sort((a, b) => b.length - a.length);
}

export interface SecretsHider {
  readonly inObject: (object: unknown) => unknown;
  readonly inMessage: (text: string) => string;
}

export const NOTHING_HIDDEN: SecretsHider = { inObject: (object) => object, inMessage: (text) => text };

/**
 * Hides one object's secrets. Each gets a number in its place, so that a diff still shows whether it has changed.
 *
 * @param written the object as its author wrote it
 * @param versions what steps have made of it
 * @param hidesVariables whether the values of the written object's variables are hidden whatever their names
 */
export function secretsHider(written: unknown, versions: readonly unknown[], hidesVariables: boolean): SecretsHider {
  const [own, all] = [textsIn(written), textsIn([written, ...versions])];
  const decoded = [...all.Secret].map((text) => Buffer.from(text, 'base64').toString());
  // The password `postgres` is no reason to hide the image `postgres`, which would also give the password away.
  const identifiers = [...own.identifier].join('\n');
  const isSearched = (text: string): boolean => !HARMLESS.test(text) && !identifiers.includes(text);
  const secrets = spellingsOf([...all.Secret, ...decoded, ...all.credential]).filter(isSearched);
  const variables = hidesVariables ? own.variable : new Set<string>();
  const inVariables = spellingsOf([...variables, ...secrets]);

  const numbers = new Map<string, number>();
  const marker = (text: string): string => {
    if (!numbers.has(text)) numbers.set(text, numbers.size + 1);
    return `(hidden ${numbers.get(text)})`;
  };
  const hideParts = (text: string, patterns: readonly RegExp[], copies: readonly string[]): string =>
    copies.reduce((rest, secret) => rest.replaceAll(secret, marker), replaceCredentials(text, patterns, marker));
  const hide = (text: string, sensitivity: Sensitivity): string => {
    const isVariable = sensitivity === 'variable';
    const isCredential = sensitivity === 'credential' && !HARMLESS.test(text);
    if (sensitivity === 'Secret' || isCredential || (isVariable && variables.has(text))) return marker(text);
    return hideParts(text, [...IN_FILES, ...IN_ANY_TEXT], isVariable ? inVariables : secrets);
  };

  // A message may quote any variable, and any part of a file.
  let inMessages: string[] | undefined;
  const quotable = (): string[] => {
    const inFiles: string[] = [];
    for (const text of [...all.variable, ...all.other])
      replaceCredentials(text, IN_FILES, (secret) => (inFiles.push(secret), ''));
    return spellingsOf([...inVariables, ...inFiles.filter(isSearched)]);
  };
  return {
    inObject: textMapper(hide),
    inMessage: (text) => hideParts(text, IN_ANY_TEXT, (inMessages ??= quotable())),
  };
}
