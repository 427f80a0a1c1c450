import fc from 'fast-check';
import { admitKeepingPromises } from '../../support/promises.ts';
import { holds } from '../../support/property.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const stepsOf = (appended) =>
  appended.map(([value, separator], index) => ({
    mutator: 'sidecar',
    name: `step-${index}`,
    options: { appendEnv: [{ name: 'OPTIONS', value, separator }] },
  }));

async function envAfter(appended, own) {
  const containers = [{ name: 'app', image: 'app', env: own ? [{ name: 'OPTIONS', ...own }] : [] }];
  const verdict = await admitKeepingPromises(await configOf(stepsOf(appended)), requestFor(pod({ containers })));
  expect(verdict.message).toBeUndefined();
  return verdict.object.spec.containers[0].env;
}

const FROM_SECRET = { valueFrom: { secretKeyRef: { name: 'app', key: 'options' } } };

test('steps that append to one variable each do so once, whatever their separators', () =>
  holds(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(' ', ',', ', ', ':', ';', '|', '--'), fc.boolean()), {
        minLength: 2,
        maxLength: 4,
      }),
      fc.constantFrom(undefined, { value: 'own' }, { value: 'own a,b:c' }, FROM_SECRET),
      async (shapes, own) => {
        const appended = shapes.map(([separator, isList], index) => {
          const items = isList ? [`x${index}`, `y${index}`] : [`x${index}`];
          return [items.join(separator.trim() || separator), separator];
        });
        const { value } = (await envAfter(appended, own)).at(-1);
        const words = (text) => text.match(/[xy]\d/g);
        expect(words(value)).toEqual(appended.flatMap(([text]) => words(text)));
      },
    ),
  ));

test("another step's separator does not split the app's own words", async () => {
  const appended = [
    ['localhost', ','],
    ['x', ':'],
  ];
  expect(await envAfter(appended, { value: 'localhost:8080' })).toEqual([
    { name: 'OPTIONS', value: 'localhost:8080,localhost:x' },
  ]);
});
