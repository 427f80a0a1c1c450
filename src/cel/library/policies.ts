// Kubernetes' `jsonpatch.escapeKey`, and those of Kyverno's functions that need no cluster, network, clock or chance.
import { createHash } from 'node:crypto';
import { formatPointer } from '../../kube/json.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { BuiltMap } from '../built-map.ts';
import { COST, textCost } from '../cost.ts';
import { fromPlainJson } from '../json.ts';
import { overload } from '../overload.ts';
import { CelMap, fail, type List, type Value } from '../values.ts';
import { itemsOf } from './list-extensions.ts';
import { BUFFER_COST } from './strings.ts';

function listObjToMap(keys: List, values: List, keyName: string, valueName: string, budget: WorkBudget): CelMap {
  if (keys.size !== values.size) fail('listObjToMap() takes two lists of one length');
  const fieldOf = (entry: Value, name: string): Value =>
    entry instanceof CelMap ? (entry.get(name, budget) ?? null) : fail('listObjToMap() takes lists of maps');
  const map = new BuiltMap();
  for (const [index, entry] of itemsOf(keys, budget).entries()) {
    const key = fieldOf(entry, keyName);
    if (typeof key !== 'string') fail('the keys of listObjToMap() must be strings');
    map.set(key, fieldOf(values.at(index), valueName), budget);
  }
  return map;
}

export const policyFunctions = [
  overload('@jsonpatch.escapeKey(string): string', (key: string, budget: WorkBudget) => {
    budget.spend(COST.item + key.length);
    return formatPointer([key]).slice(1);
  }),
  overload('string.reverse(): string', (text: string, budget: WorkBudget) => {
    budget.spend(COST.entry + 2 * text.length);
    return [...text].reverse().join('');
  }),
  overload('listObjToMap(list<K>, list<V>, string, string): map<string, dyn>', listObjToMap),
  overload('parseServiceAccount(string): map<string, string>', (user: string, budget: WorkBudget) => {
    budget.spend(COST.entry + textCost(user.length));
    const [, Namespace = '', Name = ''] = /^system:serviceaccount:([^:]*):(.*)$/s.exec(user) ?? [];
    return fromPlainJson({ Name, Namespace });
  }),
  ...['md5', 'sha1', 'sha256'].flatMap((algorithm) =>
    [algorithm, `@hash.${algorithm}`].map((name) =>
      overload(`${name}(string): string`, (text: string, budget: WorkBudget) => {
        budget.spend(BUFFER_COST + textCost(text.length));
        return createHash(algorithm).update(text).digest('hex');
      }),
    ),
  ),
];
