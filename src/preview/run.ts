// Simulates the creation of the input's objects, one at a time.
import { customKindOf } from '../custom-resources/index.ts';
import type { Config } from '../engine/config.ts';
import type { Notice } from '../engine/notices.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { jsonEqual } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { BAKED_REMEDY, bakedContainersIn } from '../simulate/baked-containers.ts';
import { admitCreation, type Admission, type CreationOptions } from '../simulate/creation.ts';
import { readManifests, readNamespaceFiles, type Manifest, type Manifests } from '../simulate/manifests.ts';
import { ObjectReader } from '../simulate/object-reader.ts';
import { definitionsIn } from '../simulate/definitions.ts';
import { OTHER_PLACEHOLDERS, PLACEHOLDERS, type Placeholders } from '../simulate/placeholders.ts';
import { isReadAmong, readsOfObject } from '../simulate/read-objects.ts';
import { namespaceOrDefault } from '../simulate/requests.ts';
import { kindTypoOf } from '../simulate/shape.ts';
import type { Problem } from '../yaml/input-error.ts';
import { bytesOf, MemoryLimitError, release, reserve } from '../yaml/memory.ts';
import { effectOf, reserveForAdmission } from './effect.ts';
import { MissingReads } from './missing-reads.ts';
import { summarize, type ObjectPreview, type ObjectSummary, type SimulatedObject } from './object-preview.ts';
import { withoutFirstPullSecrets } from './pull-secrets.ts';
import { withAgreedEdits, withEdits } from './write-back.ts';

/** The input is read once, since standard input cannot be read again for a second config. */
interface Input extends Manifests {
  readonly namespaces: readonly KubeObject[];
}

export async function readInput(paths: readonly string[], namespaceFiles: readonly string[] = []): Promise<Input> {
  const namespaces = await readNamespaceFiles(namespaceFiles);
  return { ...(await readManifests(paths)), namespaces };
}

type PreviewOptions = Omit<CreationOptions, 'cluster'>;

function isNamespace({ object }: Manifest): boolean {
  return groupKindOf(object) === 'Namespace';
}

/** What pods read of their own namespace. */
function isReadByPods({ object }: Manifest, config: Config): boolean {
  return (
    groupKindOf(object) === 'ServiceAccount' || readsOfObject(object, config).some(({ scope }) => scope === 'request')
  );
}

function reserveForObject({ object }: Manifest): void {
  release('object');
  reserve('object', bytesOf(object, 'processed'));
}

/** The input under one config. */
class Simulation {
  /** The objects that steps read. Each set of made-up values has its own, since steps may write those to a Namespace. */
  private readonly objects: ObjectReader;
  private readonly otherObjects: ObjectReader;
  private readonly early = new Map<Manifest, SimulatedObject | undefined>();

  constructor(
    private readonly config: Config,
    { manifests, namespaces }: Input,
    private readonly options: PreviewOptions,
  ) {
    const objects = manifests
      .filter((manifest) => manifest.problems.length === 0 && !isNamespace(manifest))
      .map(({ object }) => object);
    const readable = objects.filter(isReadAmong(objects, config));
    reserve('command', 2 * bytesOf([...namespaces, ...readable], 'kept'));
    reserve('command', bytesOf(readable.filter(customKindOf), 'compiled'));
    this.objects = new ObjectReader([...namespaces, ...readable], options.namespace, config);
    this.otherObjects = new ObjectReader([...namespaces, ...readable], options.namespace, config);
    // These go first, since the other objects see them as the steps leave them.
    for (const manifest of [
      ...manifests.filter(isNamespace),
      ...manifests.filter((one) => isReadByPods(one, config)),
    ]) {
      reserveForObject(manifest);
      this.early.set(manifest, this.resultOf(manifest));
    }
  }

  /** Undefined for a misspelt kind, and for a malformed object that a step applies to. Any other passes through, for kubectl to refuse. */
  resultOf(manifest: Manifest): SimulatedObject | undefined {
    if (manifest.problems.length > 0 && kindTypoOf(manifest.object)) return undefined;
    try {
      return this.early.has(manifest) ? this.early.get(manifest) : this.simulate(manifest);
    } catch (error) {
      // The simulation relies on the types of fields, as no step sees a malformed object in a cluster.
      if (manifest.problems.length === 0 || error instanceof MemoryLimitError) throw error;
      return undefined;
    }
  }

  private simulate(manifest: Manifest): SimulatedObject | undefined {
    const { config, options } = this;
    const { object } = manifest;
    const missing = new MissingReads(
      (other) =>
        groupKindOf(other) === groupKindOf(object) &&
        other.metadata?.name === object.metadata?.name &&
        namespaceOrDefault(other, options.namespace) === namespaceOrDefault(object, options.namespace),
    );
    const isEarly = isNamespace(manifest) || isReadByPods(manifest, config);
    const onAdmission = (admission: Admission): void => reserveForAdmission(admission, isEarly ? 'command' : 'object');
    const admit = (
      objects: ObjectReader,
      placeholders: Placeholders,
      applied = object,
      under = config,
    ): Admission[] => {
      const cluster = new Snapshot(missing.noting(objects));
      return admitCreation(under, applied, { ...options, cluster, placeholders, fromFiles: true, onAdmission });
    };
    const admissions = admit(this.objects, PLACEHOLDERS);
    const effect = effectOf(config, object, admissions);
    const isUntouched = effect.steps.every(({ outcome }) => outcome === 'unmatched' || outcome === 'exempt');
    if (manifest.problems.length > 0 && !isUntouched) return undefined;

    // Every format needs the second simulation of a changed object, to warn of edits that depend on a made-up value.
    // It goes without the steps that a missing object may affect, so that their edits are left out like those.
    const unaffected = missing.unaffectedPartOf(config);
    const others = effect.object === object ? [] : admit(this.otherObjects, OTHER_PLACEHOLDERS, object, unaffected);
    const otherObject = withEdits(object, others);
    if (isEarly) {
      this.objects.add(effect.object);
      this.otherObjects.add(otherObject);
    }
    const agreed = jsonEqual(effect.object, otherObject)
      ? { object: effect.object, notices: [] }
      : withAgreedEdits(config, object, admissions, others, (step) =>
          unaffected === config || unaffected.steps.some(({ name }) => name === step) ? undefined : missing.reason,
        );
    const output = withoutFirstPullSecrets(agreed.object, {
      manifest: object,
      admissions,
      cluster: new Snapshot(this.objects),
      admit: (applied) => admit(this.objects, PLACEHOLDERS, applied),
    });
    const baked = admissions
      .flatMap((admission) => bakedContainersIn(config, admission, { ...options, cluster: new Snapshot(this.objects) }))
      .map(({ step, reason }): Notice => ({ type: 'baked-container', step, text: () => `${reason}. ${BAKED_REMEDY}` }));
    return {
      admissions,
      effect: { ...effect, notices: [...effect.notices, ...agreed.notices, ...baked] },
      output,
      lacksPullSecrets: output !== agreed.object,
      assumesBareNamespace: missing.assumesBareNamespace,
      assumesMissing: missing.objects,
    };
  }
}

/** Keeps only a summary of each object, since a whole preview takes a hundred times the memory of its manifest. */
export class PreviewRun {
  readonly summaries: ObjectSummary[] = [];
  /** Why some of the input has no preview. */
  readonly problems: Problem[];
  private readonly current: Simulation;
  private readonly baseline: Simulation | undefined;
  private readonly options: PreviewOptions;

  constructor(
    config: Config,
    readonly input: Input,
    options: PreviewOptions,
    baselineConfig?: Config,
  ) {
    this.problems = [...input.problems];
    this.options = { ...options, definitions: definitionsIn(input.manifests.map(({ object }) => object)) };
    this.current = new Simulation(config, input, this.options);
    this.baseline = baselineConfig && new Simulation(baselineConfig, input, this.options);
  }

  /** Call it once for each manifest, in the order of the input. */
  preview(manifest: Manifest): ObjectPreview | undefined {
    reserveForObject(manifest);
    const simulated = this.current.resultOf(manifest);
    if (!simulated) {
      for (const problem of manifest.problems) this.problems.push(problem);
      return undefined;
    }
    // Only a malformed object has no old result, and the API server refuses that under any config.
    const baseline = this.baseline && (this.baseline.resultOf(manifest) ?? simulated);
    const { object } = manifest;
    const isClusterScoped = this.options.definitions?.get(groupKindOf(object))?.isClusterScoped;
    const summary = summarize(
      manifest,
      isClusterScoped ? '' : namespaceOrDefault(object, this.options.namespace),
      simulated,
      baseline,
    );
    reserve('command', bytesOf(summary.title, 'kept'));
    this.summaries.push(summary);
    return { ...simulated, ...summary, baseline };
  }

  forEach(use: (preview: ObjectPreview) => void): void {
    this.input.manifests.forEach((manifest) => {
      const preview = this.preview(manifest);
      if (preview) use(preview);
    });
  }
}
