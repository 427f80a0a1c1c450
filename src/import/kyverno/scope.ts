// The variables that a Kyverno rule can read, as terms.
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { looksLikeRegistry } from '../../kube/image-reference.ts';
import { own } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import { field, fieldAt, isContainerList, rootVariable, type Loop } from '../rules/access.ts';
import { childOf, type Setting } from '../rules/edit.ts';
import { choose, guarded, present } from '../rules/logic.ts';
import type { Operation } from '../rules/steps.ts';
import type { Target } from '../rules/target.ts';
import {
  BOOLEAN,
  cel,
  constant,
  INTEGER,
  listType,
  MAP,
  MISSING,
  PRECEDENCE,
  STRING,
  textOf,
  Untranslatable,
  type Term,
} from '../rules/term.ts';
import type { ConfigMaps } from './config-maps.ts';

export interface Scope extends Setting {
  readonly target: Target;
  readonly operation: Operation;
  /** The loops of `foreach`, which `element` and its kin stand for. Those of anchors are only in `loops`. */
  readonly foreach: readonly (Loop & { readonly isDescending: boolean; readonly isFiltered: boolean })[];
  /** The entries of `context`. As in Kyverno, each is worked out when it is first read. */
  readonly context: ReadonlyMap<string, (phase: number) => Term>;
  readonly configMaps: ConfigMaps;
}

export function inPhase(scope: Scope, phase: number): Scope {
  return { ...scope, phase, object: rootVariable('object', scope.target.type, phase) };
}

/** A variable that has no value as a whole, only members. */
export function withMembers(name: string, member: (key: string) => Term | undefined): Term {
  return {
    ...cel(MAP)`${name}`,
    member(key) {
      const text = textOf(key);
      const found = text === undefined ? undefined : member(text);
      if (found) return found;
      throw new Untranslatable(`it reads ${quote(text ?? 'a computed member')} of ${name}, which a step does not have`);
    },
  };
}

const USERNAME = cel(STRING)`request.userInfo.username`;
export const NAMESPACE = cel(STRING)`request.namespace`;

function objectOf({ object, target }: Scope): Term {
  if (target.kind === 'Namespace') return object;
  // A client may leave the namespace out of the object; Kyverno is given it all the same.
  const metadata = field(object, 'metadata');
  const member = (key: Term): Term => (textOf(key) === 'namespace' ? NAMESPACE : field(metadata, key));
  return { ...object, member: (key) => (textOf(key) === 'metadata' ? { ...metadata, member } : field(object, key)) };
}

function requestOf(scope: Scope): Term {
  const { target, operation, phase } = scope;
  const userInfo = { username: USERNAME, groups: cel(listType(STRING))`request.userInfo.?groups.orValue([])` };
  const members: Record<string, Term> = {
    object: objectOf(scope),
    oldObject: operation === 'CREATE' ? MISSING : rootVariable('oldObject', target.type, phase),
    operation: constant(operation),
    namespace: NAMESPACE,
    name: cel(STRING)`request.?name.orValue('')`,
    dryRun: cel(BOOLEAN)`request.?dryRun.orValue(false)`,
    kind: withMembers('request.kind', (key) => (key === 'kind' || key === 'group' ? constant(target[key]) : undefined)),
    userInfo: withMembers('request.userInfo', (key) => own(userInfo, key)),
  };
  return withMembers('request', (key) => own(members, key));
}

function ofServiceAccount(index: number): Term {
  const isServiceAccount = cel(BOOLEAN)`${USERNAME}.startsWith('system:serviceaccount:')`;
  return choose(isServiceAccount, cel(STRING)`${USERNAME}.split(':')[${`${index}`}]`, constant(''));
}

/** It has no CEL text: a JSON patch's path can use it, to stand for the loop's entry. */
export function indexOfLoop({ variable }: Loop): Term {
  return { ...cel(INTEGER)`elementIndex`, variables: variable.variables };
}

const REGISTRY = "'^([^/]*[.:A-Z][^/]*|localhost)/'";

const IMAGE_PARTS: Record<string, (image: Term) => Term> = {
  registry: (image) => ({
    ...cel(STRING, PRECEDENCE.choice)`${image}.matches(${REGISTRY}) ? ${image}.split('/')[0] : 'docker.io'`,
    ifStarting(name, head) {
      const [first = '', rest] = head.split('/');
      return name === image.text && rest !== undefined && looksLikeRegistry(first) ? first : undefined;
    },
  }),
  path: (image) => cel(STRING)`${image}.substring(size(${image}.find(${REGISTRY}))).find('^[^:@]*')`,
  name: (image) => cel(STRING)`${image}.find('[^/]*$').find('^[^:@]*')`,
  // An image that has only a digest has no tag, not even `latest`.
  tag: (image) =>
    guarded(
      cel(STRING)`(${image} + ':latest').find('[^/]*$').split('@')[0].split(':')[1]`,
      cel(BOOLEAN, PRECEDENCE.unary)`!${image}.matches('(^|/)[^/:]*@')`,
    ),
  digest: (image) => guarded(cel(STRING)`${image}.split('@')[1]`, cel(BOOLEAN)`${image}.contains('@')`),
};

function levelOfImages(member: Term['member']): Term {
  return { ...cel(MAP)`images`, member };
}

/** The variable `images`: the parts of each container's image reference. */
function imagesOf({ object, target, foreach }: Scope): Term {
  const podSpec = fieldAt(object, [...((podTemplatePathOf(target.apiResource) as string[] | undefined) ?? []), 'spec']);
  return levelOfImages((listName) =>
    levelOfImages((name) => {
      const list = field(podSpec, listName);
      if (!isContainerList(list.type))
        throw new Untranslatable(`it reads images of ${quote(textOf(listName))}, which are no containers`);
      const loop = foreach.find((one) => one.list.text === list.text && field(one.variable, 'name').text === name.text);
      const container = loop?.variable ?? childOf(list, { entry: { name } });
      return levelOfImages((key) => {
        const imagePart = textOf(key) ?? '';
        const part = own(IMAGE_PARTS, imagePart)?.(present(field(container, 'image')));
        if (!part) throw new Untranslatable(`it reads an image's ${quote(imagePart)}, which is not imported`);
        return { ...guarded(part, container.guard, part.guard), imagePart };
      });
    }),
  );
}

/** Whether an image that is put together from its own parts has the same parts afterwards. */
export function keepsImageParts(parts: readonly Term[]): boolean {
  const shape = parts.map((part) => textOf(part) ?? `<${part.imagePart}>`).join('');
  const [, registry] =
    /^([^<>/]+|<registry>)\/(?:<path>|(?:[\w.-]+\/)*<name>)(?::<tag>|:[\w.-]+)?(?:@<digest>)?$/.exec(shape) ?? [];
  return registry !== undefined && (registry === '<registry>' || looksLikeRegistry(registry));
}

function variableOf(scope: Scope, name: string): Term | undefined {
  const defined = scope.context.get(name);
  if (defined) return defined(scope.phase);
  const [, isIndex, depth] = /^element(Index)?(\d*)$/.exec(name) ?? [];
  const loop = depth === undefined ? undefined : scope.foreach.at(depth === '' ? -1 : Number(depth));
  if (loop) return isIndex ? indexOfLoop(loop) : loop.variable;
  if (name === 'request') return requestOf(scope);
  if (name === 'images') return imagesOf(scope);
  if (name === 'serviceAccountNamespace') return ofServiceAccount(2);
  if (name === 'serviceAccountName') return ofServiceAccount(3);
  return undefined;
}

/** What a JMESPath expression starts from. */
export function variablesOf(scope: Scope): Term {
  return withMembers("Kyverno's variables", (name) => variableOf(scope, name));
}
