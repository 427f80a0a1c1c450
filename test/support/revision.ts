export const REVISION = 'patchbay.k8s/revision';

/** For comparing a real pod with a simulated one, with its twin under other steps, or with an older release's. */
export function withoutRevision(object) {
  if (object?.metadata?.annotations?.[REVISION] === undefined) return object;
  const annotations = Object.fromEntries(
    Object.entries(object.metadata.annotations).filter(([key]) => key !== REVISION),
  );
  return { ...object, metadata: { ...object.metadata, annotations } };
}
