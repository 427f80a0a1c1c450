// Gatekeeper's Assign, AssignImage, AssignMetadata and ModifySet, as rules to import.
import * as z from 'zod';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { rootVariable } from '../rules/access.ts';
import type { Variant } from '../rules/steps.ts';
import { Untranslatable } from '../rules/term.ts';
import type { Rule } from '../rules/translate.ts';
import type { SourceNode } from '../source.ts';
import { editsOf } from './edits.ts';
import { disagree, type Shape } from './location.ts';
import { entriesOf, requestsOf } from './match.ts';
import { checkInjectors, optionsBeside, type Injectors } from './other-webhooks.ts';
import { MUTATOR_KINDS, neverRuns, parseSpec, type Spec } from './spec.ts';

const podStatus = z.looseObject({
  enforced: z.boolean().nullish(),
  errors: z.array(z.looseObject({ message: z.string() })).nullish(),
});

const mutator = z.looseObject({
  kind: z.enum(MUTATOR_KINDS),
  metadata: z.looseObject({ name: z.string() }),
  spec: z.unknown(),
  status: z.looseObject({ byPod: z.array(podStatus).nullish() }).nullish(),
});

interface GatekeeperMutator {
  readonly source: SourceNode;
  readonly name: string;
  /** Such as `Assign name`. Gatekeeper runs its mutators in the order of these. */
  readonly id: string;
  /** Or why Gatekeeper does not load it. */
  readonly spec: Spec | Untranslatable;
  /** What its status says, if none of Gatekeeper's pods runs it. The cause may be a mutator that is not in the input. */
  readonly complaint: string | undefined;
}

function readMutator(source: SourceNode): GatekeeperMutator {
  const { kind, metadata, spec, status } = source.read(mutator);
  const pods = status?.byPod ?? [];
  const complaint = pods.every((pod) => !pod.enforced && pod.errors?.length)
    ? pods[0]?.errors?.[0]?.message
    : undefined;
  const read = { source, name: metadata.name, id: `${kind} ${metadata.name}`, complaint };
  try {
    return { ...read, spec: parseSpec(kind, metadata.name, spec) };
  } catch (error) {
    if (error instanceof Untranslatable) return { ...read, spec: error };
    throw error;
  }
}

function shapeOf({ kind, location }: Spec): Shape {
  return { location, terminal: kind === 'ModifySet' ? 'set' : kind === 'AssignImage' ? 'string' : undefined };
}

/** Gatekeeper suspends both mutators, for all of their kinds, whatever their `match` says. */
function conflicts(left: Spec, right: Spec): boolean {
  const sharesKind = left.applyTo?.some((one) =>
    right.applyTo?.some((other) =>
      (['groups', 'versions', 'kinds'] as const).every((key) => one[key]?.some((name) => other[key]?.includes(name))),
    ),
  );
  return !!sharesKind && disagree(shapeOf(left), shapeOf(right));
}

function variantsOf(
  { id, spec, complaint }: GatekeeperMutator,
  all: readonly GatekeeperMutator[],
  kinds: readonly CustomKind[],
  injectors: Injectors,
): Variant[] {
  if (spec instanceof Untranslatable) throw spec;
  const rival = all.find(
    (other) => other.id !== id && !(other.spec instanceof Untranslatable) && conflicts(spec, other.spec),
  );
  if (rival) throw neverRuns(`its location conflicts with that of ${rival.id}`);
  if (complaint !== undefined) throw neverRuns(`its status has the error ${quote(complaint)}`);
  checkInjectors(injectors, spec);
  return requestsOf(spec, kinds).flatMap((request) => {
    const { target, operation } = request;
    const object = rootVariable('object', target.type, 0);
    const entries = entriesOf(spec.match, request, object);
    return editsOf(spec, object).map((edits) => ({ target, operation, ...entries, edits }));
  });
}

/** In the order in which Gatekeeper runs them: by kind, then by name. It too runs them until nothing changes. */
export function rulesOfMutators(
  sources: readonly SourceNode[],
  customKinds: readonly CustomKind[],
  injectors: Injectors,
): Rule[] {
  const all = sources.map(readMutator).sort((left, right) => Number(left.id > right.id) - Number(left.id < right.id));
  return all.map((one) => ({
    name: one.name,
    title: one.source.title,
    engine: 'gatekeeper',
    variants: () => variantsOf(one, all, customKinds, injectors),
    options: () => (one.spec instanceof Untranslatable ? {} : optionsBeside(injectors, one.spec)),
  }));
}
