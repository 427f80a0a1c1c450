import { StepTally } from '../../../src/telemetry/step-tally.ts';

const HOUR = 3_600_000;
const countsOf = (tally) => new Map(tally.scrape(0).map(([{ namespace }, count]) => [namespace, count]));

test('a flood of namespaces ends up in one series, and loses no count', () => {
  const tally = new StepTally();
  for (let index = 0; index < 50_000; index++) tally.add(`ns-${index}`, 'labels', 'changed', 0);
  tally.add('ns-0', 'labels', 'changed', 0);
  const counts = countsOf(tally);
  expect([counts.size, counts.get('ns-0'), counts.get('_other')]).toEqual([20_001, 2, 30_000]);
});

test('idle namespaces give way, but only when the room is used up', () => {
  const tally = new StepTally();
  tally.add('quiet', 'labels', 'changed', 0);
  tally.scrape(2 * HOUR);
  expect(countsOf(tally).get('quiet')).toBe(1);

  for (let index = 0; index < 20_000; index++) tally.add(`ns-${index}`, 'labels', 'changed', 0);
  tally.add('ns-7', 'labels', 'changed', 2 * HOUR);
  tally.scrape(2 * HOUR);
  tally.add('new', 'labels', 'changed', 2 * HOUR);
  expect(Object.fromEntries(countsOf(tally))).toEqual({ 'ns-7': 2, new: 1 });
});

test('a name that no namespace can have never becomes a label', () => {
  const tally = new StepTally();
  for (const name of ['a"\n', 'x'.repeat(64)]) tally.add(name, 'labels', 'changed', 0);
  expect(tally.scrape(0)).toEqual([[{ step: 'labels', namespace: '_other', outcome: 'changed' }, 2]]);
});
