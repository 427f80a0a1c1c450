import { readmitPod } from '../../../src/drift/missed-steps.ts';
import { driftOf } from '../../../src/drift/pod-drift.ts';
import { admit } from '../../../src/engine/admit.ts';
import { withDefaults } from '../../../src/kube/model/stored-form.ts';
import { needsOf } from '../../../src/restart/prerequisites.ts';
import { clusterOf } from '../../support/calls.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

test("beside another webhook, a new pod needs the new sidecar's Secret, and not a removed one's", async () => {
  const withSidecar = (name) => {
    const container = { name, image: 'example.com/agent:1', envFrom: [{ secretRef: { name } }] };
    return configOf([{ mutator: 'sidecar', name, options: { containers: [container] } }]);
  };
  const fieldsV1 = { 'f:spec': { 'f:containers': { 'k:{"name":"app"}': { '.': {}, 'f:name': {}, 'f:image': {} } } } };
  const sent = pod(
    {},
    { managedFields: [{ manager: 'client', operation: 'Update', fieldsType: 'FieldsV1', fieldsV1 }] },
  );
  const stored = withDefaults((await admit(await withSidecar('old'), requestFor(sent))).object);
  const [config, given] = [await withSidecar('new'), { cluster: clusterOf([]) }];
  const readmitted = readmitPod(config, stored, given).steps;
  const evidence = { pod: stored, readmitted, limitRanges: [], isAlone: false, isReplayable: true };
  const { data } = needsOf(stored, driftOf(config, evidence, given).successor());
  expect(data.map(({ name }) => name)).toEqual(['new']);
});
