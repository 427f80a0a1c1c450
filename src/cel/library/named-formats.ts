// Kubernetes' format library: `format.dns1123Label().validate(name)`. An expression gets the validation messages as
// values, so they are Kubernetes' exact words.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { CelObject, List, NONE, Optional } from '../values.ts';
import { goQuote } from './strconv.ts';
import { startOfDay } from './time.ts';
import { urlProblem } from './urls.ts';

interface NameRule {
  readonly maxLength: number;
  readonly matches: (text: string) => boolean;
  readonly problem: string;
}

function nameRule(maxLength: number, syntax: string, words: string, examples: readonly string[]): NameRule {
  const pattern = new RegExp(`^${syntax}$`);
  const like = examples.map((example) => `'${example}', `).join(' or ');
  return {
    maxLength,
    matches: (text) => pattern.test(text),
    problem: `${words} (e.g. ${like}regex used for validation is '${syntax}')`,
  };
}

const LABEL_SYNTAX = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const NAME_SYNTAX = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
const LOWER_CASE = 'must consist of lower case alphanumeric characters';
const ENDS = 'and must start and end with an alphanumeric character';
const NAME_WORDS = `consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`;

const LABEL = nameRule(63, LABEL_SYNTAX, `a lowercase RFC 1123 label ${LOWER_CASE} or '-', ${ENDS}`, [
  'my-name',
  '123-abc',
]);
const SUBDOMAIN = nameRule(
  253,
  `${LABEL_SYNTAX}(\\.${LABEL_SYNTAX})*`,
  `a lowercase RFC 1123 subdomain ${LOWER_CASE}, '-' or '.', ${ENDS}`,
  ['example.com'],
);
const LABEL_1035 = nameRule(
  63,
  '[a-z]([-a-z0-9]*[a-z0-9])?',
  `a DNS-1035 label ${LOWER_CASE} or '-', start with an alphabetic character, and end with an alphanumeric character`,
  ['my-name', 'abc-123'],
);
const QUALIFIED_NAME = nameRule(63, NAME_SYNTAX, `must ${NAME_WORDS}`, ['MyName', 'my.name', '123-abc']);
const LABEL_VALUE = nameRule(63, `(${NAME_SYNTAX})?`, `a valid label must be an empty string or ${NAME_WORDS}`, [
  'MyValue',
  'my_value',
  '12345',
]);

function violations({ maxLength, matches, problem }: NameRule, text: string): string[] {
  return [
    ...(Buffer.byteLength(text) > maxLength ? [`must be no more than ${maxLength} characters`] : []),
    ...(matches(text) ? [] : [problem]),
  ];
}

const dns1123Subdomain = (text: string): string[] => violations(SUBDOMAIN, text);
const dns1035Label = (text: string): string[] => violations(LABEL_1035, text);
const labelValue = (text: string): string[] => violations(LABEL_VALUE, text);

function dns1123Label(text: string): string[] {
  return violations(SUBDOMAIN.matches(text) ? { ...LABEL, problem: 'must not contain dots' } : LABEL, text);
}

function qualifiedName(text: string): string[] {
  const parts = text.split('/', 3);
  if (parts.length > 2)
    return [
      `a qualified name ${QUALIFIED_NAME.problem} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    ];
  const [name = '', prefix] = parts.reverse();
  const ofPrefix = prefix === undefined ? [] : prefix === '' ? ['must be non-empty'] : dns1123Subdomain(prefix);
  const ofName = [...(name === '' ? ['must be non-empty'] : []), ...violations(QUALIFIED_NAME, name)];
  return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofName.map((problem) => `name part ${problem}`)];
}

type Validate = (text: string, budget: WorkBudget) => string[];

class NamedFormat extends CelObject {
  readonly kind = 'kubernetes.NamedFormat';

  constructor(readonly validate: Validate) {
    super();
  }

  override equals(other: this): boolean {
    return this === other;
  }
}

/** A prefix may end in a dash. Kubernetes puts one letter in place of that dash and the character before it. */
function asPrefix(validate: (text: string) => string[]): Validate {
  return (text) => validate(text.length > 1 && text.endsWith('-') ? `${text.slice(0, -2)}a` : text);
}

function validator(isValid: (text: string) => boolean, problem: string): Validate {
  return (text) => (isValid(text) ? [] : [problem]);
}

function isDateTime(text: string): boolean {
  const [day = '', time = ''] = text.toLowerCase().split('t', 2);
  return startOfDay(day) !== undefined && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^\n]\d+)?(z|[+-]\d\d:\d\d)$/u.test(time);
}

function uri(text: string, budget: WorkBudget): string[] {
  const problem = urlProblem(text, budget);
  return problem === undefined ? [] : [`parse ${goQuote(text)}: ${problem}`];
}

const VALIDATORS: Record<string, Validate> = {
  dns1123Label,
  dns1123Subdomain,
  dns1035Label,
  dns1123LabelPrefix: asPrefix(dns1123Label),
  dns1123SubdomainPrefix: asPrefix(dns1123Subdomain),
  dns1035LabelPrefix: asPrefix(dns1035Label),
  qualifiedName,
  labelValue,
  uri,
  uuid: validator((text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text), 'does not match the UUID format'),
  byte: validator((text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text), 'invalid base64'),
  date: validator((text) => startOfDay(text) !== undefined, 'invalid date'),
  datetime: validator(isDateTime, 'invalid datetime'),
};
const FORMATS = new Map(Object.entries(VALIDATORS).map(([name, validate]) => [name, new NamedFormat(validate)]));

export const namedFormats = [
  ...[...FORMATS].map(([name, format]) => overload(`@format.${name}(): Format`, () => format)),
  overload('@format.named(string): optional<Format>', (name: string) => new Optional(FORMATS.get(name.slice(0, 32)))),
  overload(
    'Format.validate(string): optional<list<string>>',
    (format: NamedFormat, text: string, budget: WorkBudget) => {
      budget.spend(4 * COST.parse + text.length * COST.item);
      const problems = format.validate(text, budget);
      return problems.length > 0 ? new Optional(new List(problems)) : NONE;
    },
  ),
];
