// Simulates the creation of each manifest of the input.
import type { Config } from '../engine/config.ts';
import type { Reader } from '../engine/reader.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { groupKindOf, nameOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { admitCreation, resourcesReadBy, type Admission, type CreationOptions } from '../simulate/creation.ts';
import { readManifests, type Manifest, type Manifests } from '../simulate/manifests.ts';
import { readNamespaceFile } from '../simulate/namespaces.ts';
import { apiResourceOfObject, ObjectReader } from '../simulate/object-reader.ts';
import { OTHER_PLACEHOLDERS, PLACEHOLDERS, type Placeholders } from '../simulate/placeholders.ts';
import { namespaceOf } from '../simulate/requests.ts';
import type { Problem } from '../yaml/input-error.ts';
import { withAgreedEdits } from './agreed-edits.ts';
import { effectOf, type Effect } from './effect.ts';
import type { Result } from './results.ts';
import { withEdits } from './write-back.ts';

/** One of the two simulations of the input. */
interface Simulation {
  readonly placeholders: Placeholders;
  /** The input's objects, with its Namespaces as the steps have left them in this simulation. */
  readonly objects: ObjectReader;
}

type PreviewOptions = Omit<CreationOptions, 'cluster'>;

function isNamespace({ object }: Manifest): boolean {
  return groupKindOf(object) === 'Namespace';
}

function isUntouched({ steps }: Effect): boolean {
  return steps.every(({ outcome }) => outcome === 'unmatched' || outcome === 'exempt');
}

/** A malformed object that no step concerns is kubectl's business, and passes through. Any other has no result. */
function resultOf(
  config: Config,
  manifest: Manifest,
  given: PreviewOptions,
  [first, second]: readonly [Simulation, Simulation],
): Result | undefined {
  const { object } = manifest;
  let assumesBareNamespace = false;
  const simulate = ({ placeholders, objects }: Simulation): Admission[] => {
    const get: Reader['get'] = (read) => {
      const found = objects.get(read);
      if (read.apiResource === 'namespaces') assumesBareNamespace = !found;
      return found;
    };
    const cluster = new Snapshot({ get, list: (read) => objects.list(read) });
    return admitCreation(config, object, { ...given, cluster, placeholders });
  };
  const admissions = simulate(first);
  const effect = effectOf(config, object, admissions);
  if (manifest.problems.length > 0 && !isUntouched(effect)) return undefined;

  const again = effect.object === object ? undefined : simulate(second);
  const other = { admissions: again ?? [], object: withEdits(object, again ?? []) };
  const agreed = again && withAgreedEdits(config, object, { admissions, object: effect.object }, other);
  if (isNamespace(manifest)) {
    first.objects.add(effect.object);
    second.objects.add(other.object);
  }
  return {
    manifest,
    name: nameOf(object),
    namespace: namespaceOf(object, given.namespace),
    assumesBareNamespace,
    admissions,
    effect: { ...effect, warnings: [...effect.warnings, ...(agreed?.warnings ?? [])] },
    output: agreed?.object ?? object,
  };
}

/** Read once, since standard input cannot be read again for a second config. */
export interface Input extends Manifests {
  readonly namespaces: readonly KubeObject[];
}

export async function readInput(paths: readonly string[], namespaceFile?: string): Promise<Input> {
  const namespaces = namespaceFile ? await readNamespaceFile(namespaceFile) : [];
  return { ...(await readManifests(paths)), namespaces };
}

export interface Preview {
  /** In the order of the input. */
  readonly results: readonly Result[];
  /** Why some of the input has no result. */
  readonly problems: readonly Problem[];
}

export function previewOf(config: Config, input: Input, given: PreviewOptions): Preview {
  const { manifests, problems, namespaces } = input;
  const readable = resourcesReadBy(config);
  const held = manifests
    .filter((manifest) => manifest.problems.length === 0 && !isNamespace(manifest))
    .map(({ object }) => object)
    .filter((object) => readable.has(apiResourceOfObject(object)));
  const simulationWith = (placeholders: Placeholders): Simulation => ({
    placeholders,
    objects: new ObjectReader([...namespaces, ...held], given.namespace),
  });
  const simulations = [simulationWith(PLACEHOLDERS), simulationWith(OTHER_PLACEHOLDERS)] as const;
  const results = new Map<Manifest, Result | undefined>();
  // Namespaces go first, since other objects are judged by what becomes of them.
  for (const manifest of [...manifests.filter(isNamespace), ...manifests.filter((other) => !isNamespace(other))]) {
    try {
      results.set(manifest, resultOf(config, manifest, given, simulations));
    } catch (error) {
      // The simulation relies on the types of fields, as no step sees a malformed object in a cluster.
      if (manifest.problems.length === 0) throw error;
    }
  }
  return {
    results: manifests.flatMap((manifest) => results.get(manifest) ?? []),
    problems: [...problems, ...manifests.flatMap((manifest) => (results.get(manifest) ? [] : manifest.problems))],
  };
}
