// Deleting a namespace deletes all that is in it, and cannot be taken back. So a step whose handle has `contents` judges
// that request as the deletion of each such object, by the same user.
import { formatRequirement } from '../kube/label-selector.ts';
import { groupVersionOf, parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome, quote } from '../kube/text.ts';
import { keyOf, namespaceNameOf, scopeOf, type Scope } from './attributes.ts';
import { targetKey } from './handles.ts';
import { mayReadObject, type MatchEntry } from './match.ts';
import { denialCode, denied, wentWrong, type Run } from './outcome.ts';
import type { ListRead } from './reader.ts';
import { runStep } from './run-step.ts';
import { ReadFailure } from './snapshot.ts';
import type { Chain } from './stage.ts';
import { entriesOf, type Step } from './step.ts';

export const NAMESPACE_DELETION = targetKey({ operation: 'DELETE', resource: 'namespaces', subresource: undefined });

/** Kubernetes puts these into every namespace, so none could be deleted if they counted. */
const IN_EVERY_NAMESPACE = ['configmaps/kube-root-ca.crt', 'serviceaccounts/default'];

function withoutObjectClauses({ namespaces, namespaceSelector, users, groups }: MatchEntry): MatchEntry {
  return { namespaces, namespaceSelector, users, groups };
}

/** `unchanged` if the step may apply to any object, as far as the namespace and the user tell. It takes no list. */
function runWithoutObject(step: Step, scope: Scope, chain: Chain): Run {
  const general: Step = {
    ...step,
    match: step.match?.map(withoutObjectClauses),
    except: step.except?.filter((entry) => !mayReadObject(entry)),
    enforceIn: step.enforceIn?.map(withoutObjectClauses),
    options: () => undefined,
    mutator: { ...step.mutator, validate: undefined },
  };
  return { ...runStep(general, scope, chain), step };
}

/** Lists that hold every object that the step can match, and no more of them than it looks at. */
function listsOf(step: Step, apiResource: string, namespace: string): ListRead[] {
  const metadataOnly = step.computed.length === 0 && !entriesOf(step).some(({ when }) => when);
  const selectors = step.match?.map(({ objectSelector = [] }) => objectSelector.map(formatRequirement).join()) ?? [''];
  return (selectors.includes('') ? [undefined] : selectors).map((labelSelector) => ({
    apiResource,
    namespace,
    labelSelector,
    metadataOnly,
  }));
}

function deletionOf(object: KubeObject, { apiResource, namespace }: ListRead, { attributes, budget }: Scope): Scope {
  const { group, resource } = parseApiResource(apiResource);
  const { version } = groupVersionOf(object);
  const request = {
    ...attributes.request,
    kind: { group, version, kind: object.kind ?? '' },
    resource: { group, version, resource },
    namespace,
    name: object.metadata?.name,
    oldObject: object,
  };
  return scopeOf({ ...attributes, request, key: keyOf(request) }, object, budget);
}

function withDenial(run: Run, message: string): Run {
  return { ...run, result: denied(message) };
}

function runOnContents(step: Step, contents: readonly string[], scope: Scope, chain: Chain): Run {
  const general = runWithoutObject(step, scope, chain);
  if (general.result.outcome !== 'unchanged') return general;
  const denials = new Map<string, Run>();
  let notable: Run | undefined;
  for (const read of contents.flatMap((apiResource) => listsOf(step, apiResource, namespaceNameOf(scope)))) {
    const objects = scope.attributes.cluster.list(read);
    if (objects instanceof ReadFailure)
      return withDenial(general, `the namespace may hold protected objects, but Patchbay ${objects.message}`);
    for (const object of objects) {
      const name = object.metadata?.name;
      if (IN_EVERY_NAMESPACE.includes(`${read.apiResource}/${name}`)) continue;
      const run = runStep(step, deletionOf(object, read, scope), chain);
      const { result, audited } = run;
      if (result.outcome === 'denied') denials.set(`${read.apiResource} ${quote(name)}`, run);
      else if (denialCode(result) && !audited) return run;
      else if (wentWrong(run) || (result.outcome === 'exempt' && result.notice)) notable = run;
    }
  }
  const enforced = [...denials].filter(([, { audited }]) => !audited);
  const named = enforced.length > 0 ? enforced : [...denials];
  if (!named[0]) return notable ?? general;
  const names = listSome(named.map(([name]) => name));
  return withDenial(
    named[0][1],
    `the namespace holds protected objects, which may not be deleted: ${names}; ask for an exception`,
  );
}

/** The step's run on the Namespace itself, if it takes those, or on the contents: whichever has more to say. */
export function runOnNamespaceDeletion(step: Step, scope: Scope, chain: Chain): Run {
  const targets = step.targets.filter((target) => targetKey(target) === NAMESPACE_DELETION);
  const contents = targets.flatMap((target) => target.contents ?? []);
  const own = targets.some((target) => !target.contents) ? runStep(step, scope, chain) : undefined;
  if (own && (contents.length === 0 || (denialCode(own.result) && !own.audited))) return own;
  const inside = runOnContents(step, contents, scope, chain);
  return own && !wentWrong(inside) ? own : inside;
}
