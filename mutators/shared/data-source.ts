// Claims that start as a copy of another volume. Only the driver that holds the source can make one.
import type { Context } from '../../src/engine/mutator.ts';
import type { Claim } from '../../src/kube/objects.ts';

const COPIED_KINDS = new Map([
  ['/PersistentVolumeClaim', 'a clone'],
  ['snapshot.storage.k8s.io/VolumeSnapshot', 'restored from a snapshot'],
]);

/**
 * What follows "the claim is", or undefined if it is no copy. The API server fills each of the two fields from the
 * other only after mutation. Any other source has a populator, which fills a volume of any class.
 */
export function describeCopy({ spec }: Claim): string | undefined {
  const source = spec.dataSourceRef ?? spec.dataSource;
  return source ? COPIED_KINDS.get(`${source.apiGroup ?? ''}/${source.kind}`) : undefined;
}

/** Warns if a claim whose class a step has just changed is a copy. */
export function warnIfCopy(claim: Claim, remedy: string, context: Context): void {
  const copy = describeCopy(claim);
  if (!copy) return;
  context.warn(
    `spec.storageClassName was changed, but the claim is ${copy}, and stays Pending unless the new class has its ` +
      `source's driver; ${remedy}`,
  );
}
