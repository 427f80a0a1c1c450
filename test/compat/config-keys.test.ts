// The keys of config.schema.json, each with the types and values that it takes, and its default.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT, ROOT, run } from '../support/processes.ts';
import { recorded } from './recording.ts';

/** Keys that hold one of Kubernetes' own types, or entries like those of a step's `match`, which is recorded. */
const NOT_ENTERED =
  /(Selector|enforceIn|tenants\.match|^config\.except|\(sidecar\)\.options\.(containers|initContainers|volumes|volumeMounts|env|envFrom))$/;

/** Gives facts by path, however the schema arranges its references and alternatives. A list's items share its path. */
function factsOf(root) {
  const facts = {};
  const note = (path, ...more) => (facts[path] = [...new Set([...(facts[path] ?? []), ...more])]);

  function visit(schema, path, followed) {
    if (typeof schema !== 'object' || followed.includes(schema)) return;
    const into = (part, suffix = '') => visit(part, path + suffix, [...followed, schema]);
    if (schema.$ref)
      into(
        schema.$ref
          .split('/')
          .slice(1)
          .reduce((part, key) => part[key], root),
      );
    const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
    if (values) note(path, ...values.map((value) => `is ${value}`));
    else if (schema.type) note(path, ...[schema.type].flat().map((type) => type.replace('integer', 'number')));
    if ('default' in schema) note(path, `default ${JSON.stringify(schema.default)}`);

    for (const [key, part] of Object.entries(NOT_ENTERED.test(path) ? {} : (schema.properties ?? {}))) {
      into(part, `.${key}`);
      if (!schema.required?.includes(key)) note(`${path}.${key}`, 'optional');
    }
    into(schema.additionalProperties, '.*');
    into(schema.items);
    const mutator = schema.if?.properties?.mutator?.const;
    into(schema.then, mutator ? `(${mutator})` : '');
    for (const part of [schema.else, schema.anyOf, schema.oneOf, schema.allOf].flat()) into(part);
  }

  visit(root, 'config', []);
  return facts;
}

// `npm test` only bundles, so this checkout's schema may be stale.
beforeAll(async () => {
  if (PRODUCT === ROOT) expect(await run(process.execPath, ['scripts/config-schema.js'])).toMatchObject({ status: 0 });
});

test('every key of the config takes what it took, and has the same default', () => {
  const facts = factsOf(JSON.parse(readFileSync(join(PRODUCT, 'config.schema.json'), 'utf8')));
  const lines = Object.fromEntries(Object.entries(facts).map(([path, all]) => [path, all.join('; ')]));

  const holds = (path, fact) =>
    facts[path]?.includes(fact) ||
    (fact.startsWith('is ') && !path.endsWith('.mutator') && facts[path]?.includes('string'));
  const lost = Object.entries(recorded('config-keys', 'keys', lines)).flatMap(([path, all]) =>
    all.split('; ').flatMap((fact) => (holds(path, fact) ? [] : [`${path}: ${fact}`])),
  );
  expect(lost).toEqual([]);
});
