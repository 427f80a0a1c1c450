// The public API. Every name here is kept for good, so it holds only what a custom mutator and its test need.
export * as z from 'zod';
export { loadConfig } from './config/load.ts';
export { admit, type AdmitOptions, type AdmitResult as Verdict, type Lookup } from './engine/admit.ts';
export type { Config } from './engine/config.ts';
export { claimCreation, ephemeralContainers, podCreation, podUpdate, type Handle } from './engine/handles.ts';
export { defineMutator, type Context, type Mutator } from './engine/mutator.ts';
export type { Reader } from './engine/reader.ts';
export type { AdmissionRequest } from './kube/admission.ts';
export type { Claim, Container, KubeObject, Namespace, Pod } from './kube/objects.ts';
export { newContainers } from './kube/pod.ts';
export { parseQuantity } from './kube/quantity.ts';
