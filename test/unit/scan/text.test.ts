// A fleet whose findings are not all alike.
import { formatScan, noteLines } from '../../../src/cli/scan/text.ts';
import { NO_PAINT } from '../../../src/cli/terminal/colors.ts';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const denied = (index, name, reason) => ({
  ...{ namespace: `team-${index}`, kind: 'Deployment', name: 'web', allowed: false },
  steps: [{ name, outcome: 'denied', reason }],
});
const EMPTY = {
  namespaces: [],
  recreated: [],
  missed: [],
  baked: [],
  missingReferences: [],
  neededSecrets: [],
  unread: [],
  notes: [],
};
const VIEW = { stepNames: [], commands: {} };

test("a rare step's finding is not hidden by hundreds that differ in their wording", () => {
  const recreated = [
    ...many(300, (index) => denied(index, 'images', `container "c${index >> 1}"`)),
    denied(300, 'privileged', 'no'),
  ];
  const text = formatScan({ ...EMPTY, recreated }, VIEW, NO_PAINT);
  expect(text.split('\n').length).toBeLessThanOrEqual(30);
  expect(text).toContain('team-300/Deployment/web\n  privileged  denied');
  expect(text).toContain('And 290 more objects; --verbose lists all.');
  expect(
    formatScan({ ...EMPTY, recreated }, { ...VIEW, verbose: true }, NO_PAINT).match(/\/Deployment\/web/g),
  ).toHaveLength(301);
});

test('many steps and a note for each namespace still take at most 30 lines', () => {
  const steps = (index) =>
    [`step-${index % 40}`, `own-${index}/step`].map((name) => ({ name, outcome: 'changed', reason: '' }));
  const recreated = many(300, (index) => ({ ...denied(index), allowed: true, steps: steps(index) }));
  const report = { ...EMPTY, recreated, notes: many(300, (index) => `note ${index}`) };
  expect([...formatScan(report, VIEW, NO_PAINT).split('\n'), ...noteLines(report, VIEW)].length).toBeLessThanOrEqual(
    30,
  );
});
