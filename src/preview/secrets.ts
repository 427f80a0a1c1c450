// Keeps credentials out of a report that more people read than may read the manifests. CI masks only its own log.
import {
  CREDENTIALS_IN_ANY_TEXT,
  CREDENTIALS_IN_FILES,
  HARMLESS_VALUE,
  replaceCredentials,
  textMapper,
  textsIn,
  type Sensitivity,
} from '../kube/credentials.ts';
import { quote } from '../kube/text.ts';

/** A shorter secret is hidden only in its own place: elsewhere, the same letters are a coincidence. */
const MIN_SEARCHED_LENGTH = 6;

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
  const isSearched = (text: string): boolean => !HARMLESS_VALUE.test(text) && !identifiers.includes(text);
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
    const isCredential = sensitivity === 'credential' && !HARMLESS_VALUE.test(text);
    if (sensitivity === 'Secret' || isCredential || (isVariable && variables.has(text))) return marker(text);
    return hideParts(text, [...CREDENTIALS_IN_FILES, ...CREDENTIALS_IN_ANY_TEXT], isVariable ? inVariables : secrets);
  };

  // A message may quote any variable, and any part of a file.
  let inMessages: string[] | undefined;
  const quotable = (): string[] => {
    const inFiles: string[] = [];
    for (const text of [...all.variable, ...all.other])
      replaceCredentials(text, CREDENTIALS_IN_FILES, (secret) => (inFiles.push(secret), ''));
    return spellingsOf([...inVariables, ...inFiles.filter(isSearched)]);
  };
  return {
    inObject: textMapper(hide),
    inMessage: (text) => hideParts(text, CREDENTIALS_IN_ANY_TEXT, (inMessages ??= quotable())),
  };
}
