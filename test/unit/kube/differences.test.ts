import { differingPaths } from '../../../src/kube/model/stored-form.ts';
import { pod } from '../../support/requests.ts';

const app = (fields) => ({ name: 'app', image: 'app:1', ...fields });

test('what is stored alike does not differ', () => {
  const spelled = app({ resources: { limits: { cpu: '500m' } }, imagePullPolicy: 'IfNotPresent', env: [] });
  const plain = app({ resources: { limits: { cpu: 0.5 } } });
  expect(differingPaths(pod({ containers: [spelled], hostPID: false }), pod({ containers: [plain] }))).toEqual([]);
});

test('an entry at the front of a list is one difference', () => {
  const after = pod({ containers: [{ name: 'agent', image: 'agent' }, app({ image: 'app:2' })] });
  expect(differingPaths(pod({ containers: [app()] }), after)).toEqual([
    '/spec/containers/0',
    '/spec/containers/1/image',
  ]);
});
