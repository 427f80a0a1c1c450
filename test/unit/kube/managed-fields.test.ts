import {
  fieldSetsAt,
  fieldSetsOf,
  isManaged,
  managedFieldsFor,
  managedKeys,
  managerOf,
  managesContainer,
} from '../../../src/kube/managed-fields.ts';
import { fieldsOf, STRUCT_NAMES, structType } from '../../../src/kube/model/types.ts';
import { pod } from '../../support/requests.ts';

const withManagers = (...managedFields) => ({ metadata: { managedFields } });
const APP = ['spec', 'containers', { name: 'app' }];

test('what is recorded for a new pod is read back by plain paths', () => {
  const sent = pod({ containers: [{ name: 'app', image: 'app:1', ports: [{ containerPort: 80, protocol: 'TCP' }] }] });
  const recorded = withManagers(...managedFieldsFor(sent, 'kubectl'));
  const fieldSets = fieldSetsOf(recorded);
  expect(isManaged(fieldSets, [...APP, 'ports', { containerPort: 80, protocol: 'TCP' }])).toBe(true);
  expect(isManaged(fieldSets, [...APP, 'ports', { containerPort: 80, protocol: 'UDP' }])).toBe(false);
  expect(managedKeys(fieldSetsAt(fieldSets, APP))).toEqual(['name', 'image', 'ports']);
  expect(managesContainer(recorded, 'containers', 'app')).toBe(true);
  expect(managesContainer(recorded, 'initContainers', 'app')).toBe(false);
});

test("an entry's key is found with Go's escapes", () => {
  const mounts = { 'f:volumeMounts': { 'k:{"mountPath":"/\\u003ca\\u0026b\\u003e"}': {} } };
  expect(isManaged([mounts], ['volumeMounts', { mountPath: '/<a&b>' }])).toBe(true);
});

test('the manager of a field is the first that owns it', () => {
  const scaler = { manager: 'scaler', fieldsV1: { 'f:spec': { 'f:replicas': {} } } };
  const object = withManagers({ manager: 'empty' }, { manager: 'other', fieldsV1: { 'f:spec': {} } }, scaler);
  expect(managerOf(object, ['spec', 'replicas'])).toBe(scaler);
});

test("the model has each list's keys in alphabetical order, as managedFields does", () => {
  const fields = STRUCT_NAMES.flatMap((name) => [...fieldsOf(structType(name)).values()]);
  const keys = fields.flatMap(({ listMapKeys }) => (listMapKeys ? [listMapKeys] : []));
  expect(keys).toContainEqual(['containerPort', 'protocol']);
  expect(keys).toEqual(keys.map((names) => names.toSorted()));
});
