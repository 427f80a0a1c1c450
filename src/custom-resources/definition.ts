// What a cluster needs for a custom kind: its definition, roles and webhook rules. `npm run generate` copies it into the chart.
import type { Config } from '../engine/config.ts';
import type { AnyHandle } from '../engine/handles.ts';
import type { JsonRecord } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { customKindsOf } from './index.ts';
import { apiResourceOf, GROUP, VERSION, type CustomKind } from './kind.ts';
import { structuralSchema } from './structural-schema.ts';

const READ = ['get', 'list', 'watch'];
const VERBS = { read: READ, write: [...READ, 'create', 'update', 'patch', 'delete', 'deletecollection'] };

/** The requests that Patchbay needs for a kind's sake. One that leaves `spec` alone passes, or a finalizer could stick. */
export function handlesOf(custom: CustomKind): AnyHandle[] {
  const own = { resources: [apiResourceOf(custom)], phase: 'validate', entry: 'custom-resources' } as const;
  return [
    { ...own, operations: ['CREATE'] },
    { ...own, operations: ['UPDATE'], callIf: 'object.spec != oldObject.spec' },
    ...custom.handles,
  ];
}

const observedGeneration = { type: 'integer', format: 'int64', description: 'The generation that was judged.' };

const STATUS = {
  type: 'object',
  description: 'What Patchbay makes of the object.',
  properties: {
    observedGeneration,
    conditions: {
      type: 'array',
      description: 'Ready is True while the object is valid and has effect.',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['type'],
      items: {
        type: 'object',
        required: ['type', 'status'],
        properties: {
          type: { type: 'string', description: 'Ready.' },
          status: { type: 'string', enum: ['True', 'False', 'Unknown'], description: 'Whether the condition holds.' },
          reason: {
            type: 'string',
            maxLength: 1024,
            description: 'InEffect, Invalid, NoEffect, Expired, TooMany or NoRoom.',
          },
          message: { type: 'string', maxLength: 32_768, description: 'The same, for people.' },
          lastTransitionTime: { type: 'string', format: 'date-time', description: 'When the status last changed.' },
          observedGeneration,
        },
      },
    },
  },
};

function printerColumns({ columns }: CustomKind): JsonRecord[] {
  const ready = '.status.conditions[?(@.type=="Ready")]';
  const texts = { ...columns, Ready: `${ready}.status`, Reason: `${ready}.reason` };
  return [
    ...Object.entries(texts).map(([name, jsonPath]) => ({ name, type: 'string', jsonPath })),
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    { name: 'Message', type: 'string', jsonPath: `${ready}.message`, priority: 1 },
  ];
}

export function definitionOf(custom: CustomKind): KubeObject {
  const { kind, plural, description, spec } = custom;
  const openAPIV3Schema = {
    type: 'object',
    description,
    required: ['spec'],
    properties: { spec: structuralSchema(spec), status: STATUS },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: apiResourceOf(custom) },
    spec: {
      group: GROUP,
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), categories: ['patchbay'] },
      scope: 'Namespaced',
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          schema: { openAPIV3Schema },
          subresources: { status: {} },
          additionalPrinterColumns: printerColumns(custom),
        },
      ],
    },
  };
}

/** @param prefix of their names */
export function aggregatedRolesOf({ plural, accessByRole }: CustomKind, prefix: string): KubeObject[] {
  return Object.entries(accessByRole).map(([role, access]) => ({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: {
      name: `${prefix}-${plural}-${role}`,
      labels: { [`rbac.authorization.k8s.io/aggregate-to-${role}`]: 'true' },
    },
    rules: [{ apiGroups: [GROUP], resources: [plural], verbs: VERBS[access] }],
  }));
}

/** The CRDs and roles that the config asks for. */
export function customResourceObjects(config: Config, name: string): KubeObject[] {
  return customKindsOf(config).flatMap((custom) => [definitionOf(custom), ...aggregatedRolesOf(custom, name)]);
}
