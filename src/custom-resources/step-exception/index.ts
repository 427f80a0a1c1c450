// A StepException joins the `except` of some of the platform's steps, for a time and with no rollout.
import * as z from 'zod';
import { namespaceNameOf, subjectOf } from '../../engine/attributes.ts';
import { cached } from '../../engine/cached.ts';
import type { Plan } from '../../engine/config.ts';
import { POD_CREATION } from '../../engine/handles.ts';
import { mayReadNamespace, type MatchEntry } from '../../engine/match.ts';
import { ReadFailure } from '../../engine/snapshot.ts';
import type { Step } from '../../engine/step.ts';
import { matchesAnyGlob } from '../../kube/glob.ts';
import { valueAt } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { dnsLabel, namespaceGlob, textThatIs } from '../../kube/schemas.ts';
import { listSome, quote } from '../../kube/text.ts';
import { parseTime } from '../../kube/time.ts';
import { compileMatch } from '../../steps/compile.ts';
import { endTime, listOf, matchEntry, oneOrList } from '../../steps/schema.ts';
import { compiledOnce, Ignored, ignoredNotice, listOfKind, type CustomKind } from '../kind.ts';

const settingsSchema = z
  .strictObject({ namespace: dnsLabel.describe('The one namespace whose StepExceptions apply.') })
  .describe('Lets StepExceptions exempt objects from steps, with no rollout.');

type Settings = z.infer<typeof settingsSchema>;

/** With a clause that an object can meet, an entry for every namespace would be an exemption that any tenant can claim. */
const exceptionEntry = matchEntry
  .extend({
    namespaces: listOf(namespaceGlob).describe(
      'Namespace names; `*` is any run of characters. Alone it is the whole fleet, and takes no other clause.',
    ),
  })
  .refine(
    ({ namespaces, ...others }) => Object.keys(others).length === 0 || namespaces.every((glob) => /[^*]/.test(glob)),
    {
      path: ['namespaces'],
      error: 'stands for every namespace, so the entry can have no other clause; remove those, or name some namespaces',
    },
  );

const specSchema = z
  .strictObject({
    steps: listOf(textThatIs("a step's name or a glob", (glob) => /^[\w.*-]{1,63}$/.test(glob))).describe(
      "The platform's steps that do not apply: names or globs.",
    ),
    match: oneOrList(exceptionEntry).describe('The objects that are exempt. Each entry must name namespaces.'),
    reason: z.string().max(500).optional().describe('Why the exception exists; `--explain` shows it.'),
    until: endTime,
  })
  .describe('Which steps, for which objects, and until when.');

interface Exception {
  /** Globs of the steps' names. */
  readonly steps: readonly string[];
  readonly entries: readonly MatchEntry[];
}

const namespaceGlobs = new WeakMap<KubeObject, string[]>();

/** The globs of an object's `namespaces`. They are read from an invalid one too, so that those namespaces are warned. */
function namespacesNamedBy(object: KubeObject): string[] {
  return cached(namespaceGlobs, object, () => {
    const globs = [valueAt(object.spec, ['match'])].flat().flatMap((entry) => valueAt(entry, ['namespaces']));
    return globs.filter((glob) => typeof glob === 'string');
  });
}

function withEntries(step: Step, exceptions: readonly Exception[]): Step {
  const entries = exceptions.flatMap(({ steps, entries }) => (matchesAnyGlob(steps, step.name) ? entries : []));
  if (entries.length === 0) return step;
  const needsNamespace = step.needsNamespace || entries.some(mayReadNamespace);
  // Last, so that an object which the config exempts anyway gets no warning.
  return { ...step, except: [...(step.except ?? []), ...entries], needsNamespace };
}

function extendPlan(plan: Plan, settings: Settings): Plan {
  const { request, key, cluster } = plan.attributes;
  const objects = cluster.list(listOfKind(stepException, settings.namespace));
  if (objects instanceof ReadFailure || objects.length === 0) return plan;
  const namespace = namespaceNameOf({ attributes: plan.attributes, object: subjectOf(request) });
  const exceptions: Exception[] = [];
  const notices = [...plan.notices];
  for (const object of objects) {
    if (!matchesAnyGlob(namespacesNamedBy(object), namespace)) continue;
    const compiled = compiledOnce(stepException, object);
    if (!(compiled instanceof Ignored)) exceptions.push(compiled);
    else if (key === POD_CREATION) notices.push(ignoredNotice(stepException, object, compiled));
  }
  const steps = exceptions.length > 0 ? plan.steps.map((step) => withEntries(step, exceptions)) : plan.steps;
  return { ...plan, steps, notices };
}

export const stepException: CustomKind<Settings, Exception> = {
  kind: 'StepException',
  plural: 'stepexceptions',
  description:
    "Exempts objects from some of the platform's steps, for a time. It has effect only if it is in the one namespace that Patchbay's config names.",
  spec: specSchema,
  columns: { Steps: '.spec.steps', Until: '.spec.until' },
  accessByRole: {},
  handles: [],
  configKey: 'exceptions',
  settingsSchema,
  compileSettings: (written) => settingsSchema.safeParse(written).data,
  homeOf: ({ namespace }) => namespace,
  // An exception that was deleted must not go on counting because the news was lost. docs/install.md states it.
  staleAfterSeconds: 10,
  ifUnreadable: 'what they exempt is shown as not exempt',
  extendPlan,

  compile({ metadata, spec: written }, report) {
    const spec = specSchema.safeParse(written).data;
    if (!spec) return undefined;
    const shared = { reason: spec.reason, until: parseTime(spec.until), exception: metadata?.name };
    return { steps: spec.steps, entries: (compileMatch(spec, report) ?? []).map((entry) => ({ ...entry, ...shared })) };
  },

  whyIdle(object, { namespace }, config, now) {
    const { steps, until } = specSchema.parse(object.spec);
    const reason = now >= parseTime(until)! ? 'Expired' : 'NoEffect';
    if ((object.metadata?.namespace || namespace) !== namespace)
      return { reason, message: `only the StepExceptions of the namespace ${quote(namespace)} apply` };
    if (reason === 'Expired') return { reason, message: `it ended at ${until}` };
    if (config.steps.some(({ name }) => matchesAnyGlob(steps, name))) return undefined;
    return { reason, message: `the config has no step called ${listSome(steps)}` };
  },

  describeEffect: ({ spec }) => `it applies until ${specSchema.parse(spec).until}`,
  endOf: ({ spec }) => parseTime(specSchema.parse(spec).until),
};
