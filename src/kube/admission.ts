import type { KubeObject } from './objects.ts';

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT';

/** Marks a request that Patchbay made up. A symbol, so that no review can carry it. */
export const SIMULATED = Symbol('simulated');

/** Holds the controller of a simulated pod, which no cluster has yet. */
export const SIMULATED_CONTROLLER = Symbol('simulated controller');

/** The `request` of an AdmissionReview, which is the same in v1 and v1beta1. */
export interface AdmissionRequest {
  uid: string;
  kind: { group: string; version: string; kind: string };
  resource: { group: string; version: string; resource: string };
  subResource?: string;
  /** Absent with `generateName`, and on deletecollection. */
  name?: string;
  namespace?: string;
  operation: Operation;
  userInfo: { username?: string; uid?: string; groups?: string[]; extra?: Record<string, string[]> };
  object?: KubeObject | null;
  oldObject?: KubeObject | null;
  dryRun?: boolean;
  options?: KubeObject | null;
  /** @internal Whether its user was given, or is made up too. */
  [SIMULATED]?: 'by this user' | 'by anyone';
  /** @internal */
  [SIMULATED_CONTROLLER]?: KubeObject;
}

/** The namespace label that opts in, with the value `enforce` or `audit`. */
export const MODE_LABEL = 'patchbay.k8s/mode';

export function isNamespaceRequest({ resource }: AdmissionRequest): boolean {
  return resource.resource === 'namespaces' && !resource.group;
}
