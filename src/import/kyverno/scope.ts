// The variables that a Kyverno rule can read, as terms.
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { own, type Path } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { field, fieldAt, isContainerList, rootVariable, type Loop } from '../rules/access.ts';
import { childOf, type Setting } from '../rules/edit.ts';
import { choose, guarded, isPresent, not, or, present } from '../rules/logic.ts';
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
import { partOfImage } from './images.ts';
import type { Lookups } from './lookups.ts';

/** What the rules of all policies share. */
export interface Inputs {
  readonly lookups: Lookups;
  readonly customKinds: readonly CustomKind[];
  /** The arguments and `envFrom` sources that any rule appends, by the name of their list and by their text. */
  readonly appended: Map<string, Map<string, Term>>;
}

export interface RuleSetting {
  readonly inputs: Inputs;
  /** The namespace that a Policy is confined to. */
  readonly policyNamespace?: string;
  /** Gains what the user should know about the rule's steps. */
  readonly notes: Set<string>;
  /** The CEL variable that holds the object, if that is not `object`. */
  readonly variable?: 'namespaceObject';
}

export interface Scope extends Setting, RuleSetting {
  /** The name of the request's namespace. */
  readonly namespace: Term;
  /** Whether the rule changes the object that triggers it, or all that it matches, as its `targets`. */
  readonly targets?: 'self' | 'all';
  /** Whether a missing key makes a condition false and leaves a field alone. Otherwise it fails the step, as in Kyverno. */
  readonly isLenient?: boolean;
  /** Gains the conditions without which Kyverno fails the whole rule. */
  readonly needs?: Need[];
  /** Where in the patch a value stands, which is what `{{@}}` reads of the object. */
  readonly pointer?: Path;
  readonly target: Target;
  readonly operation: Operation;
  /** The loops of `foreach`, which `element` and its kin stand for. Those of anchors are only in `loops`. */
  readonly foreach: readonly (Loop & {
    readonly order?: 'Ascending' | 'Descending' | null;
    readonly isFiltered: boolean;
  })[];
  /** The entries of `context`. As in Kyverno, each is worked out when it is first read. */
  readonly context: ReadonlyMap<string, (phase: number) => Term>;
}

/** Kyverno fails the rule if it gets to this place in it, and the guard does not hold. */
export interface Need extends Pick<Scope, 'when' | 'foreach'> {
  readonly guard: Term;
}

export function failWithout({ needs, when, foreach, isLenient }: Scope, guard: Term | undefined): void {
  if (guard && !isLenient) needs?.push({ guard, when, foreach });
}

/** CEL cannot ask whether a term fails, so this condition evaluates it, and is true or fails with it. */
export function failOnError({ needs, when, foreach }: Scope, term: Term): void {
  if (!needs || !term.mayFail) return;
  const evaluates = cel(BOOLEAN, PRECEDENCE.relation)`size([${term}]) == 1`;
  needs.push({ guard: { ...or(not(isPresent(term)), evaluates), mayFail: true }, when, foreach });
}

export function inPhase(scope: Scope, phase: number): Scope {
  return { ...scope, phase, object: rootVariable(scope.variable ?? 'object', scope.target.type, phase) };
}

export function scopeFor(setting: RuleSetting, target: Target, operation: Operation): Scope {
  const object = rootVariable(setting.variable ?? 'object', target.type, 0);
  const namespace = setting.variable ? present(fieldAt(object, ['metadata', 'name'])) : cel(STRING)`request.namespace`;
  const empty = { when: [], loops: [], foreach: [], context: new Map(), pointer: [] };
  return { ...setting, ...empty, target, operation, object, namespace, phase: 0 };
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

function objectOf({ object, target, namespace }: Scope): Term {
  if (target.kind === 'Namespace') return object;
  // A client may leave the namespace out of the object; Kyverno is given it all the same.
  const metadata = field(object, 'metadata');
  const member = (key: Term): Term => (textOf(key) === 'namespace' ? namespace : field(metadata, key));
  return { ...object, member: (key) => (textOf(key) === 'metadata' ? { ...metadata, member } : field(object, key)) };
}

function requestOf(scope: Scope): Term {
  const { target, operation, phase } = scope;
  const userInfo = { username: USERNAME, groups: cel(listType(STRING))`request.userInfo.?groups.orValue([])` };
  const kindOf = (name: string): Term =>
    withMembers(`request.${name}`, (key) => (key === 'kind' || key === 'group' ? constant(target[key]) : undefined));
  const members: Record<string, Term> = {
    object: objectOf(scope),
    oldObject: operation === 'CREATE' ? MISSING : rootVariable('oldObject', target.type, phase),
    operation: constant(operation),
    namespace: scope.namespace,
    name: scope.variable ? scope.namespace : cel(STRING)`request.?name.orValue('')`,
    dryRun: cel(BOOLEAN)`request.?dryRun.orValue(false)`,
    kind: kindOf('kind'),
    requestKind: kindOf('requestKind'),
    userInfo: withMembers('request.userInfo', (key) => own(userInfo, key)),
  };
  return withMembers('request', (key) => {
    if (scope.targets === 'all' && key !== 'operation')
      throw new Untranslatable('it changes all objects of a kind by what the request for one of them holds');
    return own(members, key);
  });
}

function ofServiceAccount(index: number): Term {
  const isServiceAccount = cel(BOOLEAN)`${USERNAME}.startsWith('system:serviceaccount:')`;
  return choose(isServiceAccount, cel(STRING)`${USERNAME}.split(':')[${`${index}`}]`, constant(''));
}

/** `elementIndex`, which CEL lacks. Only a JSON patch's path can use it, to stand for the loop's entry. */
export function indexOfLoop({ variable }: Loop): Term {
  return { ...cel(INTEGER)`elementIndex`, variables: variable.variables };
}

/** One container's entry in the variable `images`. */
function imageOf(container: Term): Term {
  const member = (key: Term): Term => {
    const imagePart = textOf(key) ?? '';
    const part = partOfImage(present(field(container, 'image')), imagePart);
    if (!part) throw new Untranslatable(`it reads an image's ${quote(imagePart)}, which is not imported`);
    return { ...guarded(part, container.guard, part.guard), imagePart };
  };
  return { ...cel(MAP)`images`, member };
}

/** The variable `images`: the parts of each container's image reference, by its list and its name. */
function imagesOf({ object, target, foreach }: Scope): Term {
  const podSpec = fieldAt(object, [...((podTemplatePathOf(target.apiResource) as string[] | undefined) ?? []), 'spec']);
  const ofList = (listName: Term): Term => {
    const list = field(podSpec, listName);
    if (!isContainerList(list.type))
      throw new Untranslatable(`it reads images of ${quote(textOf(listName))}, which are no containers`);
    const member = (name: Term): Term => {
      const loop = foreach.find((one) => one.list.text === list.text && field(one.variable, 'name').text === name.text);
      return imageOf(loop?.variable ?? childOf(list, { entry: { name } }));
    };
    return { ...cel(MAP)`images`, member, values: { list, of: imageOf } };
  };
  const values = ['containers', 'initContainers', 'ephemeralContainers'].map(constant).map(ofList);
  return { ...cel(MAP)`images`, member: ofList, values };
}

function variableOf(scope: Scope, name: string): Term | undefined {
  const defined = scope.context.get(name);
  if (defined) return defined(scope.phase);
  const [, isIndex, depth] = /^element(Index)?(\d*)$/.exec(name) ?? [];
  const loop = depth === undefined ? undefined : scope.foreach.at(depth === '' ? -1 : Number(depth));
  if (loop) return isIndex ? indexOfLoop(loop) : loop.variable;
  if (name === 'request') return requestOf(scope);
  if (name === 'target' && scope.targets) return objectOf(scope);
  if (name === 'images' && scope.targets !== 'all') return imagesOf(scope);
  if (name === 'serviceAccountNamespace') return ofServiceAccount(2);
  if (name === 'serviceAccountName') return ofServiceAccount(3);
  return undefined;
}

/** What a JMESPath expression starts from. */
export function variablesOf(scope: Scope): Term {
  return withMembers("Kyverno's variables", (name) => variableOf(scope, name));
}
