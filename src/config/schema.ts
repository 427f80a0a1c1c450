// One file of a config.
import * as z from 'zod';
import { CUSTOM_KINDS } from '../custom-resources/index.ts';
import { API_VERSION, exceptEntries, stepSchema } from '../steps/schema.ts';
import { workloadsSchema } from './workloads.ts';

/** Every file of a config may have these. Any other key is set once. */
export const JOINED_KEYS = ['apiVersion', 'kind', 'steps', 'values', 'except'];

/** One file. At least one of a config's files has `steps`. */
export const configSchema = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Config'),
  annotate: z.boolean().default(true).describe('Whether changed objects get the annotation `patchbay.k8s/applied`.'),
  workloads: workloadsSchema.optional().describe('The kinds that make pods, and what their authors hear on apply.'),
  ...Object.fromEntries(CUSTOM_KINDS.map((kind) => [kind.configKey, kind.settingsSchema.optional()])),
  values: z.record(z.string(), z.unknown()).optional().describe('What expressions read as `values`.'),
  except: exceptEntries.optional().describe('No step applies where any entry holds.'),
  steps: z.array(stepSchema).optional().describe('Run in this order.'),
});
