import fc from 'fast-check';
import { loadCel } from '../../../src/engine/expression.ts';
import { compileTemplate, fillTemplate } from '../../../src/engine/template.ts';
import { WorkBudget } from '../../../src/kube/work-budget.ts';
import { holds } from '../../support/property.ts';
import { pod, requestFor } from '../../support/requests.ts';

beforeAll(loadCel);

const pieces = [
  '${{',
  '$${{',
  '}}',
  '{',
  '}',
  '$',
  '"',
  "'",
  '"""',
  'r',
  '\\',
  ' ',
  '1',
  '+',
  'object',
  '.kind',
  '(',
  '[',
  '?',
  '\n',
  'é',
];
const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));

function render(text) {
  const problems = [];
  const { tree } = compileTemplate(text, (_, problem) => problems.push(problem));
  const scope = { object: pod(), attributes: { request: requestFor(pod()) }, budget: new WorkBudget(10_000_000) };
  return problems.length > 0 ? { problems } : { value: fillTemplate(tree, (option) => option.evaluate(scope)) };
}

test('any string gives a value or a clear error', () => {
  holds(
    fc.property(
      fc.oneof(
        soup,
        soup.map((text) => `\${{${text}}}`),
      ),
      (text) => {
        let result;
        try {
          result = render(text);
        } catch (error) {
          expect(error.summary).toMatch(/^the expression /);
          return;
        }
        for (const problem of result.problems ?? []) expect(problem).toMatch(/^bad expression: (?!Cannot read)/);
      },
    ),
    1000,
  );
});

test('escaped text comes out as it was', () => {
  holds(fc.property(soup, (text) => render(text.replaceAll('${{', () => '$${{')).value === text));
});

test('a CEL string may hold anything, braces and quotes too', () => {
  holds(fc.property(soup, (text) => render(`<\${{ ${JSON.stringify(text)} }}>`).value === `<${text}>`));
});
