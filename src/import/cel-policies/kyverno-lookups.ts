// Kyverno's `resource.Get`, `resource.List` and `globalContext.Get`, as the config's `reads`.
import { parse } from '../../cel/parse.ts';
import { pathOf, textOf, type Node } from '../../cel/syntax.ts';
import { builtInResourceNamed, formatApiResource, groupVersionOf } from '../../kube/kinds.ts';
import { messageOf, quote, shorten } from '../../kube/text.ts';
import type { Inventory } from '../inventory.ts';
import { globalEntryNamed, parseApiPath, type ApiPath } from '../kyverno/api-objects.ts';
import { Untranslatable } from '../rules/term.ts';
import type { SourceNode } from '../source.ts';
import { celText, replaceUses, type NamedExpression, type Use } from './expressions.ts';

const WITHOUT_CLOCK = 'and a step gives the same result each time it runs';

/** Why a step has none of these libraries' functions. */
const MISSING_LIBRARIES = {
  http: 'calls a service, and a step makes no HTTP request',
  image: 'asks a registry, and a step makes no such call',
  random: `is random, ${WITHOUT_CLOCK}`,
  time: `goes by the clock, ${WITHOUT_CLOCK}`,
};

const OWN_NAMESPACE = [
  'object.metadata.namespace',
  'request.namespace',
  'namespaceObject.metadata.name',
  'request.object.metadata.namespace',
];

/** What is looked up. Each part is the source of an expression. */
interface CelLookup {
  readonly apiVersion: string;
  readonly resource: string;
  readonly namespace: string;
  readonly name?: string;
  readonly labels?: string;
}

interface LookupScope {
  readonly variables: readonly NamedExpression[];
  /** That of a namespaced policy. Its author may be a tenant, whose step must read no more than the policy could. */
  readonly namespace: string | undefined;
  readonly isForPods: boolean;
}

/** A name for a macro's variable that hides none of this source's. */
function freeName(source: string): string {
  let name = 'found';
  while (source.includes(name)) name += '_';
  return name;
}

export class CelLookups {
  constructor(
    private readonly policy: LookupScope,
    private readonly entries: readonly SourceNode[],
    private readonly inventory: Inventory,
  ) {}

  /** The source with its lookups replaced. Throws an `Untranslatable`. */
  replaceIn(source: string): string {
    for (const [library, reason] of Object.entries(MISSING_LIBRARIES)) {
      replaceUses(source, library, ({ member, args }) => {
        if (args) throw new Untranslatable(`${library}.${member}() ${reason}`);
        return undefined;
      });
    }
    for (const name of ['reads', 'values', 'serviceAccount', 'workload']) {
      replaceUses(source, name, () => {
        throw new Untranslatable(`it reads ${name}, which Kyverno does not have`);
      });
    }
    const withEntries = replaceUses(source, 'globalContext', (use) => use.args && this.entry(use.args));
    return replaceUses(withEntries, 'resource', (use) => use.args && this.call(use));
  }

  private call({ member, args = [], rest }: Use): string | { text: string; consumed: number } {
    if (member !== 'Get' && member !== 'List')
      throw new Untranslatable(`it calls resource.${member}(), and a step can only get and list what it names`);
    const [apiVersion = '', resource = '', ...others] = args;
    const { namespace: own } = this.policy;
    // A namespaced policy may leave its namespace out.
    const hasNamespace = member === 'Get' ? others.length > 1 : !!others[0] && this.tree(others[0]).kind !== 'map';
    const [namespace = "''", last] = own === undefined || hasNamespace ? others : [celText(own), ...others];
    if (member === 'Get') return this.get({ apiVersion, resource, namespace, name: last ?? '' }, rest);
    const list = this.list({ apiVersion, resource, namespace, labels: last });
    const items = /^\s*\.items\b/.exec(rest)?.[0];
    return items ? { text: list, consumed: items.length } : `{'items': ${list}}`;
  }

  /** An argument's syntax tree, followed through variables, defaults and conversions. */
  private tree(source: string): Node {
    const follow = (node: Node, variables: readonly NamedExpression[]): Node => {
      if (node.kind === 'call' && /^(string|dyn)$/.test(node.name) && node.args[0])
        return follow(node.args[0], variables);
      if (
        node.kind === 'call' &&
        node.name === 'orValue' &&
        OWN_NAMESPACE.includes(pathOf(node.args[0]!)?.join('.') ?? '')
      )
        return node.args[0]!;
      const [root, name, more] = pathOf(node) ?? [];
      const index = root === 'variables' && !more ? variables.findIndex((one) => one.name === name) : -1;
      return index < 0 ? node : follow(parse(variables[index]!.expression), variables.slice(0, index));
    };
    try {
      return follow(parse(source), this.policy.variables);
    } catch (error) {
      throw new Untranslatable(`${messageOf(error)}, in a lookup's argument ${shorten(source, 100)}`, { cause: error });
    }
  }

  private pathIn(source: string): string {
    return pathOf(this.tree(source))?.join('.') ?? '';
  }

  private literal(source: string, what: string): string {
    const text = textOf(this.tree(source));
    if (text !== undefined) return text;
    throw new Untranslatable(
      `it computes the ${what} of a lookup, from ${shorten(source, 100)}, and a read has to name it`,
    );
  }

  private apiResourceOf({ apiVersion, resource }: CelLookup): { apiResource: string; version: string } {
    const { group, version } = groupVersionOf({ apiVersion: this.literal(apiVersion, 'apiVersion') });
    return { apiResource: formatApiResource({ group, resource: this.literal(resource, 'resource') }), version };
  }

  /** The key of a new read. Without `name` it is a list. */
  private declare(lookup: CelLookup, more: { name?: string; selector?: Record<string, unknown> }): string {
    const { apiResource, version } = this.apiResourceOf(lookup);
    const builtIn = builtInResourceNamed(apiResource);
    const isOwn = OWN_NAMESPACE.includes(this.pathIn(lookup.namespace));
    const namespace = isOwn ? undefined : this.literal(lookup.namespace, 'namespace');
    const kind = builtIn ?? this.inventory.customKinds.find((one) => one.apiResource === apiResource);
    const isClusterScoped = kind ? !kind.namespaced : namespace === '' && lookup.name !== undefined;
    if (namespace === '' && !isClusterScoped)
      throw new Untranslatable(
        `it looks up ${apiResource} in all namespaces, and a read is of one${kind ? '' : '; if they are cluster-scoped, import their CRD too'}`,
      );
    const { namespace: own } = this.policy;
    if (own !== undefined && (isClusterScoped || !(isOwn || namespace === own)))
      throw new Untranslatable(`it looks up ${apiResource} outside its own namespace, which Kyverno refuses`);
    return this.inventory.reads.declare({
      apiResource,
      version: builtIn?.version === version ? undefined : version,
      ...(isClusterScoped ? !builtIn && { clusterScoped: true } : { namespace }),
      ...more,
    });
  }

  /** Kyverno gives null for an object that does not exist. */
  private get(lookup: CelLookup & { name: string }, rest: string): string {
    const { apiResource } = this.apiResourceOf(lookup);
    const path = this.pathIn(lookup.name);
    if (apiResource === 'namespaces' && OWN_NAMESPACE.includes(path)) return 'namespaceObject';
    if (
      apiResource === 'serviceaccounts' &&
      this.policy.isForPods &&
      path === 'object.spec.serviceAccountName' &&
      OWN_NAMESPACE.includes(this.pathIn(lookup.namespace))
    )
      return 'serviceAccount';
    const name = textOf(this.tree(lookup.name));
    const needsObject = /^\s*\.\w/.test(rest);
    if (name !== undefined) {
      const key = this.declare(lookup, { name });
      return needsObject ? `reads.${key}` : `reads.?${key}.orValue(null)`;
    }
    const each = freeName(lookup.name);
    const found = `reads.${this.declare(lookup, {})}.filter(${each}, ${each}.metadata.name == (${lookup.name}))`;
    return needsObject ? `${found}[0]` : `${found}.first().orValue(null)`;
  }

  private list(lookup: CelLookup): string {
    const { labels = '{}' } = lookup;
    const map = this.tree(labels);
    const entries =
      map.kind === 'map' ? map.elements.map(({ key, value }) => [textOf(key), textOf(value)]) : [[undefined]];
    const each = freeName(labels);
    if (entries.flat().includes(undefined))
      return `reads.${this.declare(lookup, {})}.filter(${each}, (${labels}).all(key, value, ${each}.metadata.?labels[?key] == optional.of(value)))`;
    const selector =
      entries.length > 0 ? { matchLabels: Object.fromEntries(entries as [string, string][]) } : undefined;
    return `reads.${this.declare(lookup, { selector })}`;
  }

  private entry([written = "''", projection = "''"]: readonly string[]): string {
    const name = this.literal(written, 'GlobalContextEntry');
    const { kubernetesResource, apiCall, projections } = globalEntryNamed(name, this.entries);
    const found: ApiPath | undefined =
      kubernetesResource ?? (apiCall?.method === 'GET' ? parseApiPath(apiCall.urlPath ?? '') : undefined);
    if (!found)
      throw new Untranslatable(`the GlobalContextEntry ${quote(name)} is no plain get or list of Kubernetes' API`);
    const lookup = {
      apiVersion: celText(found.group ? `${found.group}/${found.version}` : found.version),
      resource: celText(found.resource),
      namespace: celText(found.namespace ?? ''),
    };
    let value = found.name ? this.get({ ...lookup, name: celText(found.name) }, '.metadata') : this.list(lookup);
    if (!kubernetesResource && !found.name) value = `{'items': ${value}}`;

    const wanted = this.literal(projection, 'projection');
    if (wanted === '') return value;
    const path = projections?.find((one) => one.name === wanted)?.jmesPath ?? '';
    if (kubernetesResource || !/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/.test(path))
      throw new Untranslatable(
        `the projection ${quote(wanted)} of the GlobalContextEntry ${quote(name)} is no plain path of fields`,
      );
    return `${value}.?${path}.orValue(null)`;
  }
}
