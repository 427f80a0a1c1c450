import { parseYaml } from '../../../src/yaml/read.ts';
import { projects } from '../../support/command.ts';

const project = projects();

test.each(['0o17', '017', 'no', '1e3'])('the name %s stays text for kubectl', async (name) => {
  const { stdout } = await project([{ mutator: 'privileged' }]).run(`registration --service a/b --name ${name}`);
  expect(parseYaml(stdout, 'stdout').map(({ value }) => value.metadata.name)).toEqual([name, name, `${name}-serve`]);
});
