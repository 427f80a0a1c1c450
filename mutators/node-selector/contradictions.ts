// Finds what a pod asks of its node that no node can have along with what the step requires.
import { countKeys, groupBy, jsonEqual, own } from '../../src/kube/json.ts';
import { isEmptyTerm, setRequiredTerms } from '../../src/kube/node-affinity.ts';
import type { PodSpec, StringMap } from '../../src/kube/objects.ts';
import { OS_LABELS } from '../shared/containers.ts';
import { effectiveTerms, missingRequirements, type NodeRequirement } from './affinity.ts';

interface Contradiction {
  readonly key: string;
  /** The field of the pod's spec that has `asked`. */
  readonly field: 'nodeSelector' | 'os.name' | 'affinity';
  readonly asked: readonly NodeRequirement[];
  readonly required: readonly NodeRequirement[];
}

function equals(key: string, value: string): NodeRequirement {
  return { key, operator: 'In', values: [value] };
}

/** Whether one label can meet all of these, by its value or its absence. The work is linear in their size. */
function canAllHold(requirements: readonly NodeRequirement[]): boolean {
  const has = (wanted: string): boolean => requirements.some(({ operator }) => operator === wanted);
  if (has('DoesNotExist')) return !['In', 'Exists', 'Gt', 'Lt'].some(has);
  let candidates: Set<string> | undefined;
  let [above, below] = [-Infinity, Infinity];
  for (const { operator, values = [] } of requirements) {
    if (operator === 'In') candidates = new Set(values.filter((value) => candidates?.has(value) ?? true));
    if (operator === 'Gt') above = Math.max(above, Number(values[0]));
    if (operator === 'Lt') below = Math.min(below, Number(values[0]));
  }
  if (!candidates) return above + 1 < below;
  for (const { operator, values = [] } of requirements) {
    if (operator === 'NotIn') for (const value of values) candidates.delete(value);
  }
  if (!has('Gt') && !has('Lt')) return candidates.size > 0;
  return [...candidates].some((value) => /^\d+$/.test(value) && Number(value) > above && Number(value) < below);
}

function byKey(requirements: readonly NodeRequirement[]): Map<string, NodeRequirement[]> {
  return groupBy(requirements, ({ key }) => key);
}

function requirementsByKey(selector: StringMap, affinity: readonly NodeRequirement[]): Map<string, NodeRequirement[]> {
  return byKey([...Object.entries(selector).map(([key, value]) => equals(key, value)), ...affinity]);
}

/** Removes each pair and requirement of `stored` that contradicts the step by itself, and returns those. */
export function removeContradicting(
  spec: PodSpec,
  stored: PodSpec,
  selector: StringMap,
  affinity: readonly NodeRequirement[],
): NodeRequirement[] {
  const required = requirementsByKey(selector, affinity);
  const contradicts = (asked: NodeRequirement): boolean =>
    required.has(asked.key) && !canAllHold([asked, ...required.get(asked.key)!]);
  const removed = Object.entries(spec.nodeSelector ?? {})
    .filter(([key, value]) => own(stored.nodeSelector, key) === value)
    .map(([key, value]) => equals(key, value))
    .filter(contradicts);
  for (const { key } of removed) delete spec.nodeSelector?.[key];
  if (removed.length > 0 && countKeys(spec.nodeSelector ?? {}) === 0) delete spec.nodeSelector;

  // The step adds a requirement to every term, so one that only some terms have is the author's.
  const stale = ((effectiveTerms(stored)[0]?.matchExpressions ?? []) as NodeRequirement[]).filter(
    (asked) => contradicts(asked) && [stored, spec].every((one) => missingRequirements(one, [asked]).length === 0),
  );
  if (stale.length === 0) return removed;
  const terms = effectiveTerms(spec).map(({ matchExpressions = [], ...rest }) => {
    const kept = matchExpressions.filter((asked) => !stale.some((entry) => jsonEqual(entry, asked)));
    return kept.length > 0 ? { ...rest, matchExpressions: kept } : rest;
  });
  // A term that is left without a requirement fits any node, but an empty one would fit none.
  if (terms.some(isEmptyTerm)) delete spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  else setRequiredTerms(spec, terms);
  return [...removed, ...stale];
}

/**
 * The pod's contradictions with the step: none if a node can fit, for which one affinity term is enough. A selector
 * that gives one of `selector`'s keys another value is not reported: that is a conflict, which has a message of its own.
 */
export function contradictionsOf(
  spec: PodSpec,
  selector: StringMap,
  affinity: readonly NodeRequirement[],
): Contradiction[] {
  if (affinity.length === 0 && !spec.affinity && !spec.os) return [];
  const pairs = Object.entries(selector).filter(([key, value]) => (own(spec.nodeSelector, key) ?? value) === value);
  const requiredByKey = requirementsByKey(Object.fromEntries(pairs), affinity);
  const against = (field: Contradiction['field'], key: string, all: NodeRequirement[]): Contradiction[] => {
    const required = requiredByKey.get(key);
    if (!required || canAllHold([...all, ...required])) return [];
    // The step has added its requirements to the pod's own.
    const asked = all.filter((entry) => !required.some((added) => jsonEqual(entry, added)));
    return [{ key, field, asked: asked.length > 0 ? asked : all, required }];
  };
  const valueAgainst = (field: Contradiction['field'], key: string, value: string | undefined): Contradiction[] =>
    value === undefined ? [] : against(field, key, [equals(key, value)]);

  const onEveryNode = [
    ...[...requiredByKey.keys()].flatMap((key) => valueAgainst('nodeSelector', key, own(spec.nodeSelector, key))),
    // The kubelet refuses a pod whose `spec.os` names another system than these labels do.
    ...OS_LABELS.flatMap((key) => valueAgainst('os.name', key, spec.os?.name)),
  ];
  if (onEveryNode.length > 0) return onEveryNode;
  const found: Contradiction[] = [];
  for (const { matchExpressions } of effectiveTerms(spec)) {
    const groups = [...byKey((matchExpressions ?? []) as NodeRequirement[])];
    const [inTerm] = groups.flatMap(([key, all]) => {
      const selected = own(spec.nodeSelector, key);
      return against('affinity', key, selected === undefined ? all : [...all, equals(key, selected)]);
    });
    if (!inTerm) return [];
    found.push(inTerm);
  }
  return found;
}
