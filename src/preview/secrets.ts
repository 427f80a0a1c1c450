// Keeps credentials out of a report that more people read than may read the manifests. CI masks only its own log.
import { isRecord, mapValues, type JsonRecord } from '../kube/json.ts';
import { quote } from '../kube/text.ts';

/** A `variable` is the value of an environment variable, a header or the like, whose name suggests no credential. */
type Sensitivity = 'Secret' | 'credential' | 'variable' | 'other';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const CREDENTIAL_WORD = 'pass|pwd|secret|token|credential|auth|key';
const CREDENTIAL_NAME = new RegExp(CREDENTIAL_WORD, 'i');
const FLAG = `(?<![\\w-])--?[\\w-]{0,40}(?:${CREDENTIAL_WORD})[\\w-]{0,20}`;
const CREDENTIAL_FLAG = new RegExp(`^${FLAG}$`, 'i');
/** What comes before a credential: `password=`, `--password ` and `Authorization: Bearer `. */
const LEAD_IN = `(?:${CREDENTIAL_WORD})[\\w-]{0,20}=|${FLAG} (?!-)|authorization: ?\\w{1,20} `;
/** A credential after such a lead-in, or the user and password of a URL. */
const INLINE_CREDENTIAL = new RegExp(`(${LEAD_IN})([^\\s&;,]+)|(://)([^\\s/@]+)(?=@)`, 'gi');
/** A shorter secret is hidden only in its own place: elsewhere, the same letters are a coincidence. */
const MIN_SEARCHED_LENGTH = 6;

function sensitivityOf({ kind, name }: JsonRecord, key: string): Sensitivity | undefined {
  if (kind === 'Secret' && (key === 'data' || key === 'stringData')) return 'Secret';
  // This annotation may hold the secrets that the object had before.
  if (key === LAST_APPLIED) return 'credential';
  if (key !== 'value' || typeof name !== 'string') return undefined;
  return CREDENTIAL_NAME.test(name) ? 'credential' : 'variable';
}

/** Whether an item is a flag's value, as in `args: [--password, …]`. */
function followsCredentialFlag(list: readonly unknown[], index: number): boolean {
  const [flag, item] = [list[index - 1], list[index]];
  return typeof flag === 'string' && typeof item === 'string' && !item.startsWith('-') && CREDENTIAL_FLAG.test(flag);
}

function mapTexts(
  value: unknown,
  change: (text: string, sensitivity: Sensitivity) => string,
  sensitivity: Sensitivity = 'other',
): unknown {
  if (Array.isArray(value))
    return value.map((item, index) =>
      mapTexts(item, change, followsCredentialFlag(value, index) ? 'credential' : sensitivity),
    );
  if (isRecord(value))
    return mapValues(value, (field, key) => mapTexts(field, change, sensitivityOf(value, key) ?? sensitivity));
  return typeof value === 'string' ? change(value, sensitivity) : value;
}

/** The distinct strings of this sensitivity. Versions of an object mostly have the same. */
function textsAt(wanted: Sensitivity, objects: readonly unknown[]): string[] {
  const texts = new Set<string>();
  for (const object of objects)
    mapTexts(object, (text, sensitivity) => {
      if (sensitivity === wanted) texts.add(text);
      return text;
    });
  return [...texts];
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

interface SecretsHider {
  readonly inObject: (object: unknown) => unknown;
  readonly inMessage: (text: string) => string;
}

/**
 * Hides one object's secrets. Each gets a number in its place, so that a diff still shows whether it has changed.
 *
 * @param written the object as its author wrote it. None of its variables' values is shown, whatever their names.
 * @param versions what steps have made of it
 */
export function secretsHider(written: unknown, versions: readonly unknown[]): SecretsHider {
  const all = [written, ...versions];
  const data = textsAt('Secret', all);
  const decoded = data.map((text) => Buffer.from(text, 'base64').toString());
  const secrets = spellingsOf([...data, ...decoded, ...textsAt('credential', all)]);
  const variables = new Set(textsAt('variable', [written]));
  const inVariables = spellingsOf([...variables, ...secrets]);

  const numbers = new Map<string, number>();
  const marker = (text: string): string => {
    if (!numbers.has(text)) numbers.set(text, numbers.size + 1);
    return `(hidden ${numbers.get(text)})`;
  };
  const hide = (text: string, sensitivity: Sensitivity): string => {
    if (sensitivity === 'Secret' || sensitivity === 'credential' || (sensitivity === 'variable' && variables.has(text)))
      return marker(text);
    const withoutInline = text.replace(
      INLINE_CREDENTIAL,
      (_, flag?: string, value?: string, scheme?: string, user?: string) =>
        `${flag ?? scheme}${marker(value ?? user ?? '')}`,
    );
    return (sensitivity === 'variable' ? inVariables : secrets).reduce(
      (rest, secret) => rest.replaceAll(secret, marker),
      withoutInline,
    );
  };
  // A message may quote any variable.
  return { inObject: (object) => mapTexts(object, hide), inMessage: (text) => hide(text, 'variable') };
}
