import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../../kube/text.ts';
import { InputError } from '../../yaml/input-error.ts';
import { writeTextFile } from '../../yaml/text-file.ts';

const CONFIG = `# The steps run in this order, on every new pod of a namespace that is labelled patchbay.k8s/mode=enforce.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # This image only waits, so any pod starts with it. Put your own agent or proxy here.
  - mutator: sidecar
    name: agent
    options:
      containers:
        - name: agent
          image: registry.k8s.io/pause:3.9
          resources:
            requests: { cpu: 5m, memory: 8Mi }

  # For containers that ask for nothing.
  - mutator: resources
    options:
      requests: { cpu: 100m, memory: 128Mi }

  # An audited step changes nothing, and warns of what it would do.
  - mutator: privileged
    mode: audit
`;

const TEST = `apiVersion: patchbay.k8s/v1
kind: Test
name: a pod gets the agent and default requests
config: patchbay.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers: [{ name: app, image: nginx }]
expect:
  warnings: []
  contains:
    spec:
      initContainers: [{ name: agent, restartPolicy: Always }]
      containers: [{ name: app, resources: { requests: { cpu: 100m, memory: 128Mi } } }]
`;

/** A broken link counts too, since writing would follow it. */
function exists(file: string): boolean {
  try {
    return !!lstatSync(file);
  } catch {
    return false;
  }
}

export async function init(folder: string): Promise<void> {
  const files = new Map([
    [join(folder, 'patchbay.yaml'), CONFIG],
    [join(folder, 'patchbay.test.yaml'), TEST],
  ]);
  const message = 'exists already, so nothing was written; move it, or name another folder';
  const problems = [...files.keys()].filter(exists).map((file) => ({ file, message }));
  if (problems.length > 0) throw new InputError(problems);
  for (const [file, text] of files) {
    await writeTextFile(file, text, 'wx');
    console.log(printable(`wrote ${file}`));
  }
  console.log(`
Next, in that folder:
  patchbay test patchbay.test.yaml    run the test
  patchbay preview MANIFESTS          see what the config does to your manifests`);
}
