// Each of the chart's values keeps its default and its effect. What no value reaches is free to change.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { CHART, render } from '../support/chart.ts';
import { describeWithCluster } from '../support/control-plane.ts';
import { INPUTS } from './project.ts';
import { expectAsReleased, isMap, recorded } from './recording.ts';
import { LAST_RELEASE, readStored, releasesWith } from './stored.ts';

const VALUES = Object.fromEntries(
  readdirSync(join(INPUTS, 'chart')).map((file) => [file, readFileSync(join(INPUTS, 'chart', file), 'utf8')]),
);

const NOT_RECORDED = [
  // What every release changes, and what every object has.
  /helm\.sh\/chart|labels\.app\.kubernetes\.io\/(version|component|instance|managed-by)|metadata\.namespace/,
  // Prose and code: the test pod, alerts but for their links, the dashboard, and CEL.
  /^Pod\.|\.groups(?!.*runbook_url)|patchbay\.json|matchConditions/,
  // What follows from the product's inner workings.
  /Role\.rules|Binding\.(subjects|roleRef)|spec\.versions|downwardAPI|admissionReviewVersions/,
];

/** A line for each scalar, such as `Service.spec.ports[https].port=443`. List entries go by name, not position. */
function linesOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((entry) => linesOf(entry, `${path}[${entry?.name ?? ''}]`));
  if (isMap(value)) return Object.entries(value).flatMap(([key, part]) => linesOf(part, `${path}.${key}`));
  return NOT_RECORDED.some((pattern) => pattern.test(path)) ? [] : [`${path}=${value}`];
}

/** The path and the value of everything in nested maps that is not itself a map with keys. */
function leavesOf(value, path = []) {
  const entries = isMap(value) ? Object.entries(value) : [];
  return entries.length > 0 ? entries.flatMap(([key, part]) => leavesOf(part, [...path, key])) : [{ path, value }];
}

describeWithCluster(
  'the chart',
  () => {
    const { appVersion } = parse(readFileSync(join(CHART, 'Chart.yaml'), 'utf8'));
    const namesOf = (objects) => objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort();
    const rendered = (objects) =>
      objects
        .flatMap(({ kind, ...object }) => linesOf(object, kind))
        .map((line) => line.replace(`:${appVersion}`, ':VERSION'));

    test('has the same defaults, object names and selector', async () => {
      const objects = await render();
      const leaves = leavesOf(parse(readFileSync(join(CHART, 'values.yaml'), 'utf8')));
      expectAsReleased('chart', 'defaults', {
        values: Object.fromEntries(leaves.map(({ path, value }) => [path.join('.'), value])),
        objects: namesOf(objects),
        // An upgrade cannot change a Deployment's selector.
        selector: JSON.stringify(objects.find(({ kind }) => kind === 'Deployment').spec.selector),
      });
    });

    test.each(Object.entries(VALUES))('the values in %s have the same effect', async (name, values) => {
      const [defaults, lines] = [rendered(await render()), rendered(await render(values))];
      const pathOf = (line) => line.slice(0, line.indexOf('='));
      const kindOf = (line) => line.slice(0, line.indexOf('.'));
      const [paths, kinds] = [new Set(lines.map(pathOf)), new Set(lines.map(kindOf))];
      // A webhook entry may gain rules in any release.
      const gone = defaults.filter((line) => !paths.has(pathOf(line)) && !line.includes('.rules['));
      const { sets, removes } = recorded('chart', name, {
        sets: [...new Set(lines.filter((line) => !defaults.includes(line)))],
        removes: [...new Set(gone.map((line) => (kinds.has(kindOf(line)) ? pathOf(line) : kindOf(line))))],
      });
      expect(sets.filter((line) => !lines.includes(line))).toEqual([]);
      expect(removes.filter((path) => paths.has(path) || kinds.has(path))).toEqual([]);
    });

    test.each(releasesWith('values.yaml'))('takes a copy of the values.yaml of %s', async (release) => {
      const objects = await render(readStored(release, 'values.yaml'));
      expect(namesOf(objects)).toEqual(namesOf(await render()));
    });

    test('is tested with another setting for every released value', () => {
      const settings = Object.values(VALUES).map((text) => parse(text));
      const untested = leavesOf(parse(readStored(LAST_RELEASE, 'values.yaml'))).filter(
        ({ path, value }) =>
          path[0] !== 'config' &&
          settings
            .map((values) => path.reduce((part, key) => part?.[key], values))
            .every((set) => set === undefined || isDeepStrictEqual(set, value)),
      );
      expect(untested).toEqual([]);
    });
  },
  ['helm'],
);
