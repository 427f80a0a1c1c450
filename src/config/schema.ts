// One file of a config.
import * as z from 'zod';
import { CUSTOM_KINDS } from '../custom-resources/index.ts';
import type { Workloads } from '../engine/config.ts';
import { own } from '../kube/json.ts';
import { BUILT_IN_RESOURCES, parseApiResource } from '../kube/kinds.ts';
import { KNOWN_WORKLOADS } from '../kube/model/overlay/workloads.ts';
import { crossFieldCheck, type Report } from '../kube/schemas.ts';
import { API_VERSION, exceptEntries, stepSchema } from '../steps/schema.ts';
import { objectSchema } from './objects.ts';
import { readsSchema } from './reads.ts';

/** These two become CEL in the webhook's `matchConditions`, so they hold nothing that would need an escape. */
export const CUSTOM_RESOURCE = /^[a-z0-9-]+(\.[a-z0-9-]+){2,}$/;
export const TEMPLATE_PATH = /^\/[\w-]+(\/([\w-]+|\*))*$/;

const declaredKind = z.strictObject({
  apiResource: z
    .string()
    .regex(CUSTOM_RESOURCE, {
      error: 'is not a custom resource; write its plural and group, like trainers.example.com',
    })
    .refine((name) => !BUILT_IN_RESOURCES.some(({ group }) => group === parseApiResource(name).group), {
      error: "is in one of Kubernetes' own groups, whose workloads need no declaration",
    })
    .describe('Its plural and group, like `trainers.example.com`.'),
  kind: z.string().regex(/^[A-Za-z][A-Za-z0-9-]*$/, { error: 'is not a kind; write it like Trainer' }),
  templates: z
    .array(
      z.string().regex(TEMPLATE_PATH, {
        error: 'is not the path of a pod template; write it like /spec/template or /spec/workers/*/template',
      }),
    )
    .min(1, { error: 'is an empty list; add the path of a pod template, like /spec/template' })
    .describe('Where it keeps its pod templates; `*` is every entry of a list or a map.'),
});

type DeclaredKind = z.infer<typeof declaredKind>;

function declaredGroupKind({ apiResource, kind }: DeclaredKind): string {
  return `${kind}.${parseApiResource(apiResource).group}`;
}

function refuseDuplicates(kinds: readonly DeclaredKind[], report: Report): void {
  const seen = new Set<string>();
  for (const [index, declared] of kinds.entries()) {
    const names = [declared.apiResource, declaredGroupKind(declared)];
    if (names.some((name) => seen.has(name))) report([index], 'is declared twice; list its templates in one entry');
    for (const name of names) seen.add(name);
  }
}

export const workloadsSchema = z.strictObject({
  feedback: z
    // YAML 1.1, which Helm and kubectl read, takes an unquoted `off` for false.
    .literal(['warn', 'deny', 'off', false], { error: 'must be warn, deny or off' })
    .default('warn')
    .describe('What happens on applying a workload whose pods would be denied.'),
  kinds: z
    .array(declaredKind)
    .check(crossFieldCheck(refuseDuplicates))
    .default([])
    .describe('Beside the built-in ones.'),
});

/** Declaring a kind that is built in replaces its templates, so a config still loads once its kind has become one. */
export function workloadsOf({ feedback, kinds } = workloadsSchema.parse({})): Workloads {
  const declared = Object.fromEntries(
    kinds.map((entry) => {
      const groupKind = declaredGroupKind(entry);
      const templates = entry.templates.map((path) => path.split('/').slice(1));
      return [groupKind, { ...own(KNOWN_WORKLOADS, groupKind), apiResource: entry.apiResource, templates }];
    }),
  );
  const others = Object.entries(KNOWN_WORKLOADS).filter(
    ([groupKind, known]) =>
      !Object.hasOwn(declared, groupKind) && !kinds.some(({ apiResource }) => apiResource === known.apiResource),
  );
  return { feedback: feedback || 'off', kinds: { ...declared, ...Object.fromEntries(others) } };
}

/** Every file of a config may have these. Any other key is set once. */
export const JOINED_KEYS = ['apiVersion', 'kind', 'steps', 'values', 'reads', 'except', 'objects'];

/** One file. At least one of a config's files has `steps`. */
export const configSchema = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Config'),
  annotate: z.boolean().default(true).describe('Whether changed objects get the annotation `patchbay.k8s/applied`.'),
  workloads: workloadsSchema.optional().describe('The kinds that make pods, and what their authors hear on apply.'),
  ...Object.fromEntries(CUSTOM_KINDS.map((kind) => [kind.configKey, kind.settingsSchema.optional()])),
  values: z.record(z.string(), z.unknown()).optional().describe('What expressions read as `values`.'),
  reads: readsSchema.optional().describe('Objects of the cluster that expressions read as `reads`.'),
  except: exceptEntries.optional().describe('No step applies where any entry holds.'),
  steps: z.array(stepSchema).optional().describe('Run in this order.'),
  objects: z.array(objectSchema).optional().describe('What `patchbay sync` puts in each enforcing namespace.'),
});
