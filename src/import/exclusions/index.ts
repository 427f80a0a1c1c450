// Gives the imported steps, as `except`, what their engine exempts from all of its policies. A top-level `except` would
// be shorter, but would also exempt those requests from the user's other steps, restrictions included.
import { matchesAnyGlob } from '../../kube/glob.ts';
import { jsonEqual, type JsonRecord } from '../../kube/json.ts';
import { builtInResourceNamed, parseApiResource } from '../../kube/kinds.ts';
import type { CustomKind } from '../custom-kinds.ts';
import {
  leftOutLine,
  type Engine,
  type Imported,
  type ImportedObject,
  type ImportedStep,
  type Provenance,
} from '../inventory.ts';
import { and, equal, or } from '../rules/logic.ts';
import { forNewObject } from '../rules/steps.ts';
import { cel, constant, FALSE, STRING, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { withoutEmpty, type SourceNode } from '../source.ts';
import { NEW_POD, type RequestType } from '../webhooks.ts';
import { wellKnownKindsIn } from '../well-known-kinds.ts';
import { tryLoading } from '../trial-load.ts';
import { SUBRESOURCE, type Exclusion, type Exclusions } from './exclusion.ts';
import { gatekeeperExclusions } from './gatekeeper.ts';
import { kyvernoExclusions } from './kyverno.ts';

const READERS: Record<Engine, (documents: readonly SourceNode[]) => Exclusions> = {
  gatekeeper: gatekeeperExclusions,
  kyverno: (documents) => kyvernoExclusions(documents, false),
  'kyverno-cel': (documents) => kyvernoExclusions(documents, true),
};

interface ChosenRequests {
  readonly apiResources?: string[];
  readonly operations?: string[];
  readonly containerTypes?: string[];
  readonly ephemeralContainers?: boolean;
}

function requestTypesOf(options: ChosenRequests, customKinds: readonly CustomKind[]): RequestType[] {
  const { apiResources = ['pods'], operations = ['CREATE'], containerTypes = [] } = options;
  const own = apiResources.flatMap((apiResource) => {
    const known = [...customKinds, ...wellKnownKindsIn(parseApiResource(apiResource).group)];
    const kind = (builtInResourceNamed(apiResource) ?? known.find((one) => one.apiResource === apiResource))?.kind;
    return operations.map((operation) => ({ apiResource, kind, subresource: '', operation }));
  });
  if (!containerTypes.includes('ephemeral') && !options.ephemeralContainers) return own;
  const debugging = { apiResource: 'pods', kind: 'Pod', subresource: 'ephemeralcontainers', operation: 'UPDATE' };
  return containerTypes.length === 1 ? [debugging] : [...own, debugging];
}

const REQUEST_TESTS = {
  apiResource: ({ apiResource, kind }: RequestType) =>
    kind === undefined
      ? equal(cel(STRING)`request.resource.resource`, constant(parseApiResource(apiResource).resource))
      : equal(cel(STRING)`request.kind.kind`, constant(kind)),
  subresource: ({ subresource }: RequestType) => equal(SUBRESOURCE, constant(subresource)),
  operation: ({ operation }: RequestType) => equal(cel(STRING)`request.operation`, constant(operation)),
};

const REQUEST_PARTS = Object.keys(REQUEST_TESTS) as (keyof typeof REQUEST_TESTS)[];

/** One condition for all of a step's requests, which asks only about the parts of a request that make a difference. */
function conditionFor(exclusion: Exclusion, requests: readonly RequestType[]): Term {
  const cases = requests.map((request) => ({ request, when: exclusion.when?.(request) ?? TRUE }));
  const decide = (parts: typeof REQUEST_PARTS): boolean =>
    cases.every((one) =>
      cases.every(
        (other) => one.when.text === other.when.text || parts.some((part) => one.request[part] !== other.request[part]),
      ),
    );
  const parts = [[], ...REQUEST_PARTS.map((part) => [part])].find(decide) ?? REQUEST_PARTS;
  return or(...cases.map(({ request, when }) => and(...parts.map((part) => REQUEST_TESTS[part](request)), when)));
}

type ExceptEntry = Omit<Exclusion, 'when'> & { readonly when: Term };

function isByNamespaceAlone({ clauses, when }: ExceptEntry): boolean {
  return when === TRUE && !!clauses?.namespaces;
}

/** Kyverno's chart has about a hundred filters, and most of them are within a namespace that another one exempts whole. */
function shortened(entries: readonly ExceptEntry[]): ExceptEntry[] {
  const exempted: string[] = [];
  const joined = new Map<string, ExceptEntry>();
  for (const entry of entries.filter(isByNamespaceAlone)) {
    const added = entry.clauses!.namespaces!.filter((glob) => !matchesAnyGlob(exempted, glob) && exempted.push(glob));
    const namespaces = [...(joined.get(entry.reason)?.clauses?.namespaces ?? []), ...added];
    if (namespaces.length > 0) joined.set(entry.reason, { ...entry, clauses: { namespaces } });
  }
  for (const entry of entries) {
    if (entry.when === FALSE || entry.clauses?.namespaces?.every((glob) => matchesAnyGlob(exempted, glob))) continue;
    joined.set(JSON.stringify([entry.clauses, entry.when.text]), entry);
  }
  return [...joined.values()];
}

function exemptsAll({ clauses = {}, when }: ExceptEntry): boolean {
  return when === TRUE && (jsonEqual(clauses, {}) || jsonEqual(clauses, { namespaces: ['*'] }));
}

function withEntries<T extends ImportedStep | ImportedObject>(own: T, added: readonly JsonRecord[]): T {
  const entries = [own.except ?? [], added].flat();
  return added.length === 0 ? own : { ...own, except: entries.length === 1 ? entries[0] : entries };
}

/** Undefined for a step that the engine never got to run. */
function stepWithExclusions(
  step: ImportedStep,
  { all }: Exclusions,
  kinds: readonly CustomKind[],
): ImportedStep | undefined {
  const requests = requestTypesOf(step.options, kinds);
  const entries = shortened(all.map((one) => ({ ...one, when: conditionFor(one, requests) })));
  if (entries.some(exemptsAll)) return undefined;
  const seesUpdates = requests.some(({ operation }) => operation === 'UPDATE');
  const written = entries.map(({ reason, clauses, when }) => {
    const { text } = (seesUpdates && forNewObject({ when }).when) || when;
    return withoutEmpty({ ...clauses, when: when === TRUE ? undefined : text, reason });
  });
  return withEntries(step, written);
}

const NEW_NAMESPACE = { apiResource: 'namespaces', kind: 'Namespace', subresource: '', operation: 'CREATE' };

/** `sync` goes by a namespace as it is, and has no request: who created it, or how, is not known. */
function objectWithExclusions(object: ImportedObject, { all }: Exclusions): ImportedObject | undefined {
  const entries = shortened(all.map((one) => ({ ...one, when: conditionFor(one, [NEW_NAMESPACE]) })));
  if (entries.some(exemptsAll)) return undefined;
  const written = entries.flatMap(({ reason, clauses = {}, when }): JsonRecord[] => {
    const { namespaces, objectSelector, namespaceSelector = objectSelector } = clauses;
    return when === TRUE && (namespaces ?? namespaceSelector)
      ? [withoutEmpty({ namespaces, namespaceSelector, reason })]
      : [];
  });
  return withEntries(object, written);
}

/** Why a config would refuse these exclusions, as it does a `matchCondition` that asks the authorizer. */
async function problemWith({ all, problem }: Exclusions): Promise<string | undefined> {
  if (problem) return problem;
  try {
    const except = all.map((one) => ({ ...one.clauses, when: conditionFor(one, [NEW_POD]).text }));
    const { refusal } = await tryLoading({ except, steps: [] });
    if (refusal) throw new Untranslatable(refusal.reason);
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    return `a step cannot exempt what its engine does: ${error.message}`;
  }
  return undefined;
}

/** `used` is the documents that the exclusions come from. Throws an `InputError` for a mistake in one. */
export async function withEngineExclusions(
  imported: Imported,
  documents: readonly SourceNode[],
  customKinds: readonly CustomKind[],
): Promise<Imported & { readonly used: readonly SourceNode[] }> {
  const entries = [...imported.steps, ...imported.objects];
  const byEngine = new Map<Engine | undefined, Exclusions>();
  for (const engine of new Set(entries.flatMap((entry) => entry.engine ?? []))) {
    const exclusions = READERS[engine](documents);
    byEngine.set(engine, { ...exclusions, problem: await problemWith(exclusions) });
  }
  const keep = <T extends Provenance>(list: readonly T[], exempt: (one: T, by: Exclusions) => T | undefined): T[] =>
    list.flatMap((one) => {
      const exclusions = byEngine.get(one.engine);
      return !exclusions ? one : exclusions.problem ? [] : (exempt(one, exclusions) ?? []);
    });
  const steps = keep(imported.steps, (step, exclusions) => stepWithExclusions(step, exclusions, customKinds));
  const objects = keep(imported.objects, objectWithExclusions);

  const kept = new Set([...steps, ...objects].map(({ origin }) => origin));
  const failures = entries
    .filter(({ origin }) => !kept.has(origin))
    .map(({ origin, engine }) => {
      const reason =
        byEngine.get(engine)?.problem ?? 'its engine excludes every request that it is for, and so never runs it';
      return leftOutLine(origin, reason);
    });
  const all = [...byEngine.values()];
  return {
    ...imported,
    steps,
    objects,
    failures: [...new Set([...imported.failures, ...failures])],
    differences: [...new Set([...imported.differences, ...all.flatMap(({ note }) => note ?? [])])],
    used: all.flatMap(({ sources }) => sources),
  };
}
