// The objects that a rule's `context` looks up, as the config's `reads`, or as the variables that already hold them.
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { matchesGlob } from '../../kube/glob.ts';
import { isRecord, valueAt } from '../../kube/json.ts';
import { builtInResourceNamed, formatApiResource } from '../../kube/kinds.ts';
import type { Requirement } from '../../kube/label-selector.ts';
import { structType, typeOfResource } from '../../kube/model/types.ts';
import type { CustomKind } from '../custom-kinds.ts';
import type { Reads } from '../reads.ts';
import { entryAt, field, fieldAt, mapped, queryOver, rootVariable } from '../rules/access.ts';
import { and, isSame, orElse, present } from '../rules/logic.ts';
import { constant, listType, readsOf, textOf, Untranslatable, type Term } from '../rules/term.ts';
import { textAt, type SourceNode } from '../source.ts';
import { globalEntryNamed, type GlobalEntry } from './api-objects.ts';

/** One object, or without a name a list. */
export interface Lookup {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  readonly namespace?: Term;
  readonly name?: Term;
  readonly requirements?: readonly Requirement[];
  /** The selector's labels whose values a request gives. */
  readonly labels?: readonly (readonly [key: string, value: Term])[];
}

/** The request that a lookup is made for. */
interface LookupScope {
  readonly object: Term;
  readonly target: { readonly apiResource: string };
  readonly namespace: Term;
  readonly phase: number;
  readonly policyNamespace?: string;
}

const VARIABLE = /\\?\{\{(?:\{[^{}]*\}|[^{}])*\}\}/g;

/** The variable `serviceAccount`, if this is the name of the account that the object's pods run as. */
function ownAccount(name: Term, { object, target, phase }: LookupScope): Term | undefined {
  const template = target.apiResource === 'pods' ? [] : podTemplatePathOf(target.apiResource);
  const own = template && fieldAt(object, [...template, 'spec', 'serviceAccountName']);
  if (!own || ![own.text, orElse(own, constant('default')).text].includes(name.text)) return undefined;
  return { ...rootVariable('serviceAccount', structType('ServiceAccount'), phase), reads: readsOf(name) };
}

export class Lookups {
  /** The inputs that a rule has named. */
  readonly used = new Set<SourceNode>();
  /** The ConfigMaps among the inputs, by their keys in `reads`. */
  private readonly known = new Map<unknown, { name: string; sources: SourceNode[] }>();

  constructor(
    private readonly reads: Reads,
    private readonly customKinds: readonly CustomKind[],
    private readonly configMaps: readonly SourceNode[],
    private readonly globalEntries: readonly SourceNode[],
  ) {}

  /** An object's guard holds where it exists. */
  find(lookup: Lookup, scope: LookupScope): Term {
    const { namespace, name, requirements = [], labels = [] } = lookup;
    const apiResource = formatApiResource(lookup);
    if (apiResource === 'secrets') throw new Untranslatable('it reads Secrets, which no step may');
    const isOwn = (term: Term | undefined): boolean =>
      !!term && (term.text === scope.namespace.text || term.text === constant(scope.policyNamespace ?? '').text);
    if (apiResource === 'namespaces' && isOwn(name))
      return rootVariable('namespaceObject', structType('Namespace'), scope.phase);
    if (scope.policyNamespace && !isOwn(namespace))
      throw new Untranslatable('its Policy reads from outside its own namespace, which Kyverno refuses');
    const account = apiResource === 'serviceaccounts' && name && isOwn(namespace) && ownAccount(name, scope);
    if (account) return account;

    const type = typeOfResource(apiResource);
    const fixedName = name && textOf(name);
    const key = this.reads.declare({
      apiResource,
      ...this.placeOf(lookup, isOwn(namespace)),
      name: fixedName,
      selector: requirements.length > 0 ? { matchExpressions: requirements } : undefined,
    });
    if (apiResource === 'configmaps') this.recordConfigMaps(key, lookup);
    const reads = rootVariable('reads', { name: 'map', item: fixedName ? type : listType(type) }, scope.phase);
    if (fixedName) return field(reads, key);

    const query = queryOver(present(field(reads, key)), 2);
    const has = (path: string[], wanted: Term): Term => isSame(fieldAt(query.variable, ['metadata', ...path]), wanted);
    const filter = and(name && has(['name'], name), ...labels.map(([label, value]) => has(['labels', label], value)));
    const found = mapped({ ...query, filter }, query.variable);
    // Finding an object by its name depends on nothing else of it.
    return name ? entryAt({ ...found, source: query.list.source, reads: readsOf(name) }, 0) : found;
  }

  private placeOf(lookup: Lookup, isOwnNamespace: boolean): object {
    const { namespace, name } = lookup;
    const apiResource = formatApiResource(lookup);
    const builtIn = builtInResourceNamed(apiResource);
    const version = builtIn?.version === lookup.version ? undefined : lookup.version;
    if (namespace) {
      if (isOwnNamespace || namespace.constant) return { version, namespace: isOwnNamespace ? '' : textOf(namespace) };
      throw new Untranslatable(`it computes the namespace in which it reads ${apiResource}`);
    }
    const isNamespaced = (builtIn ?? this.customKinds.find((kind) => kind.apiResource === apiResource))?.namespaced;
    if (isNamespaced) throw new Untranslatable(`it reads the ${apiResource} of all namespaces, and a read is for one`);
    if (isNamespaced === undefined && !name)
      throw new Untranslatable(`nothing tells whether ${apiResource} are cluster-scoped; add the CRD to the input`);
    return { version, clusterScoped: builtIn ? undefined : true };
  }

  /** A manifest without a namespace may be meant for any, and a computed part of a name may be any text. */
  private recordConfigMaps(key: string, lookup: Lookup): void {
    const globOf = (term: Term | undefined): string =>
      term ? (term.parts ?? [term]).map((part) => textOf(part) ?? '*').join('') : '*';
    const sources = this.configMaps.filter(({ value }) =>
      (['namespace', 'name'] as const).every((part) => {
        const given = textAt(value, 'metadata', part);
        return !given || matchesGlob(globOf(lookup[part]), given);
      }),
    );
    this.known.set(key, { name: `${globOf(lookup.namespace)}/${globOf(lookup.name)}`, sources });
    for (const source of sources) this.used.add(source);
  }

  /** The `{{ }}` in the texts of ConfigMaps that the term reads. Kyverno fills those in too. */
  variablesIn(term: Term): string[] {
    const texts = readsOf(term).flatMap(({ place: [root, key, ...rest] }) => {
      const known = root === 'reads' && !rest.includes('metadata') ? this.known.get(key) : undefined;
      if (known?.sources.length === 0)
        throw new Untranslatable(
          `Kyverno fills in any {{ }} that it takes from the ConfigMap ${known.name}; add that to the input`,
        );
      const wanted = rest[rest.indexOf('data') + 1];
      return (known?.sources ?? []).flatMap(({ value }) => {
        const data = valueAt(value, ['data']);
        if (!isRecord(data)) return [];
        return typeof wanted === 'string' ? [data[wanted]] : Object.values(data);
      });
    });
    return [...new Set(texts.flatMap((text) => (typeof text === 'string' ? (text.match(VARIABLE) ?? []) : [])))];
  }

  globalEntry(name: string): GlobalEntry {
    const entry = globalEntryNamed(name, this.globalEntries);
    this.used.add(entry.source);
    return entry;
  }
}
