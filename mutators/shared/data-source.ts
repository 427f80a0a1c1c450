// Claims that start as a copy of another volume. Only the driver that holds the source can make one, so a copy with a
// class of another driver stays Pending.
import { StepFailure } from '../../src/engine/failure.ts';
import type { DeclaredRead } from '../../src/engine/handles.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { BETA_CLASS_ANNOTATION } from '../../src/kube/annotations.ts';
import { own, valueAt } from '../../src/kube/json.ts';
import { SNAPSHOT_CONTENTS } from '../../src/kube/kinds.ts';
import type { Claim, KubeObject } from '../../src/kube/objects.ts';
import { tryRead } from './reads.ts';

const CLAIMS = 'persistentvolumeclaims';
const SNAPSHOTS = 'volumesnapshots.snapshot.storage.k8s.io';
const CLASSES = 'storageclasses.storage.k8s.io';

export const sourceReads: readonly DeclaredRead[] = [
  { apiResource: CLAIMS, verb: 'get' },
  { apiResource: SNAPSHOTS, verb: 'get' },
  { apiResource: SNAPSHOT_CONTENTS, verb: 'get' },
  { apiResource: CLASSES, verb: 'list' },
];

const COPIED_KINDS = new Map([
  ['/PersistentVolumeClaim', 'a clone'],
  ['snapshot.storage.k8s.io/VolumeSnapshot', 'restored from a snapshot'],
]);

/** The API server fills each of the two fields from the other only after mutation. */
function sourceOf({ spec }: Claim): Claim['spec']['dataSourceRef'] {
  return spec.dataSourceRef ?? spec.dataSource;
}

/** What follows "the claim is", or undefined if it is no copy. Any other source has a populator, which fills any class. */
function describeCopy(claim: Claim): string | undefined {
  const source = sourceOf(claim);
  return source ? COPIED_KINDS.get(`${source.apiGroup ?? ''}/${source.kind}`) : undefined;
}

export function betaClassOf(claim: KubeObject | undefined): string | undefined {
  return own(claim?.metadata?.annotations, BETA_CLASS_ANNOTATION);
}

function textAt(object: KubeObject | undefined, ...path: string[]): string | undefined {
  const value = valueAt(object, path);
  return typeof value === 'string' ? value : undefined;
}

/** What a copy's source tells of where it is stored. */
interface Source {
  readonly exists: boolean;
  readonly className?: string;
  readonly driver?: string;
}

/** A snapshot's claim may be gone, or have been made again on another class, so its content has the say on the driver. */
function readSource(claim: Claim, context: Context): Source {
  const { kind, name, namespace } = sourceOf(claim) ?? {};
  // Nothing is read outside the request's namespace.
  if (namespace && namespace !== context.namespaceName) return { exists: false };
  const snapshot = kind === 'VolumeSnapshot' ? context.get(SNAPSHOTS, name) : undefined;
  const claimName = kind === 'VolumeSnapshot' ? textAt(snapshot, 'spec', 'source', 'persistentVolumeClaimName') : name;
  const source = context.get(CLAIMS, claimName);
  const content =
    textAt(snapshot, 'status', 'boundVolumeSnapshotContentName') ??
    textAt(snapshot, 'spec', 'source', 'volumeSnapshotContentName');
  return {
    exists: !!source,
    className: betaClassOf(source) ?? textAt(source, 'spec', 'storageClassName'),
    driver: textAt(context.get(SNAPSHOT_CONTENTS, content), 'spec', 'driver'),
  };
}

/** A class of the source's driver that the step allows: the source's own, else the wanted one, else the claim's, else any. */
function classLike(source: Source, preferred: unknown[], isAllowed: ClassTest, context: Context): string | undefined {
  const { className } = source;
  if (!source.driver && (!className || isAllowed(className))) return className || undefined;
  const drivers = new Map(context.list(CLASSES).map((one) => [one.metadata?.name, one.provisioner]));
  const driver = source.driver ?? drivers.get(className);
  const candidates = [className, ...preferred, ...drivers.keys()].filter(
    (name): name is string => typeof name === 'string' && !!driver && drivers.get(name) === driver,
  );
  // One that is not allowed gets the claim denied, which tells more than Pending does.
  return candidates.find(isAllowed) ?? candidates[0] ?? (className || undefined);
}

type ClassTest = (name: string) => boolean;

interface CopySettings {
  /** The class that the claim has without the step. */
  readonly present: string | undefined;
  /** The step's class. */
  readonly wanted: string;
  /** Whether a copy whose source tells nothing goes without the step's class. */
  readonly keep?: boolean;
  readonly isAllowed?: ClassTest;
}

/** The class for a claim that a step would give `wanted` by default. Only a copy can get another. */
export function classForClaim(claim: Claim, settings: CopySettings, context: Context): string | undefined {
  const { present, wanted, keep, isAllowed = () => true } = settings;
  const copy = describeCopy(claim);
  if (!copy) return wanted;
  const found = tryRead(() => {
    const source = readSource(claim, context);
    return { ...source, className: classLike(source, [wanted, present], isAllowed, context) };
  });
  if (found instanceof StepFailure) {
    context.warn(`spec.storageClassName was left as it is, since the claim is ${copy}: ${found.message}`);
    return present;
  }
  if (found.className) return found.className;
  if (keep) context.skip(`the claim is ${copy}, and another class may not have its source's driver`);
  // A source that names no class is a manifest, which the step gives the same class.
  if (!found.exists && wanted !== present) warnOfOtherDriver(copy, 'its source was not found', context);
  return wanted;
}

function warnOfOtherDriver(copy: string, cause: string, context: Context): void {
  context.warn(`the claim is ${copy}, and stays Pending unless the new class has its source's driver; ${cause}`);
}

/** For a class that a step forces on a claim, whatever it is a copy of. */
export function warnIfOtherDriver(claim: Claim, context: Context): void {
  const [copy, forced] = [describeCopy(claim), claim.spec.storageClassName];
  if (!copy) return;
  const fitting = tryRead(() => classLike(readSource(claim, context), [forced], (name) => name === forced, context));
  if (fitting !== forced) warnOfOtherDriver(copy, 'an override set it, so leave such claims out of match', context);
}
