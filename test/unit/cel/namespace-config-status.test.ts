// A NamespaceConfig that is already stored is never validated again on apply, so its status has to carry the advice.
import { wantedConditionOf } from '../../../src/cluster/custom-resources/status.ts';
import { customKindOf } from '../../../src/custom-resources/index.ts';
import { configOf } from '../../support/requests.ts';
import { labelling, namespaceConfig } from '../../support/tenancy.ts';

test.each([
  ["object.metadata.name.matches('^(?!kube-)')", "s.matches('^a') && !s.matches('^ab')"],
  ["quantity('1').sign()", 'write sign(q)'],
  ["quantity('2') != quantity('1').add(1)", 'write a.compareTo(b.add(c)) == 0'],
  ['true ? false ? 1 : 2 : 3', 'write a ? (b ? c : d) : e'],
])('the Ready condition of a NamespaceConfig with %s gives the replacement', async (source, advice) => {
  const config = await configOf([], { tenants: { mutators: ['labels'] } });
  const stored = namespaceConfig('own', labelling({ a: `a-\${{ ${source} }}` }), 'shop');
  expect(wantedConditionOf(customKindOf(stored), stored, config).ready).toEqual({
    status: 'False',
    reason: 'Invalid',
    message: expect.stringContaining(advice),
  });
});
