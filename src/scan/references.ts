// The ConfigMaps and Secrets without which a container would not start, because of a volume or variable that a step adds.
import type { Verdict } from '../engine/verdict.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { isDnsSubdomain } from '../kube/names.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { lacksKey, requiredDataOf, type DataReference } from '../kube/pod-references.ts';
import { listSome } from '../kube/text.ts';
import type { Lister } from './lister.ts';
import { byIdentity, compareText, identityKey, type Identity, type RequiredObject, type ScanReport } from './report.ts';

interface NeededObject extends Identity {
  readonly keys: Set<string>;
  readonly steps: Set<string>;
  readonly neededBy: Map<string, Identity>;
}

function hasSameNeeds(older: NeededObject | undefined, { keys, neededBy }: NeededObject): boolean {
  return (
    !!older &&
    [...keys].every((key) => older.keys.has(key)) &&
    [...neededBy.keys()].every((user) => older.neededBy.has(user))
  );
}

function asReported({ namespace, kind, name, steps, neededBy }: NeededObject): RequiredObject {
  const users = [...neededBy.values()].sort(byIdentity).map(({ kind, name }) => ({ kind, name }));
  return { namespace, kind, name, steps: [...steps].sort(compareText), neededBy: users };
}

export class References {
  private readonly gathered = new Map<string, NeededObject>();

  /** @param onlySteps those whose needs count, if not all */
  constructor(private readonly onlySteps?: readonly string[]) {}

  /** @param sent what the verdict's object was before the steps */
  add(user: Identity, sent: KubeObject, { allowed, object, steps }: Verdict): void {
    if (!allowed || object === sent || groupKindOf(object) !== 'Pod') return;
    const added = requiredDataOf(object as Pod);
    for (const id of requiredDataOf(sent as Pod).keys()) added.delete(id);
    for (const { step, edits } of added.size > 0 ? steps.filter(({ outcome }) => outcome === 'changed') : []) {
      if (this.onlySteps?.includes(step.name) === false) continue;
      for (const { before, after } of edits) {
        const earlier = requiredDataOf(before as Pod);
        for (const [id, need] of requiredDataOf(after as Pod))
          if (added.has(id) && !earlier.has(id)) this.note(need, step.name, user);
      }
    }
  }

  private note({ kind, name, key }: DataReference, step: string, user: Identity): void {
    const { namespace } = user;
    const id = identityKey({ namespace, kind, name });
    const entry: NeededObject = this.gathered.get(id) ?? {
      namespace,
      kind,
      name,
      keys: new Set(),
      steps: new Set(),
      neededBy: new Map(),
    };
    this.gathered.set(id, entry);
    if (key) entry.keys.add(key);
    entry.steps.add(step);
    entry.neededBy.set(`${user.kind}/${user.name}`, user);
  }

  /** Reads each ConfigMap that is needed, and no other. Secrets are only named. */
  async check(
    lister: Lister,
    notes: Set<string>,
    baseline: References,
    isSynced: (object: Identity) => boolean,
  ): Promise<Pick<ScanReport, 'missingReferences' | 'neededSecrets'>> {
    const described = (entry: NeededObject): RequiredObject => ({
      ...asReported(entry),
      ...(hasSameNeeds(baseline.gathered.get(identityKey(entry)), entry) && { inBaseline: true }),
      ...(isSynced(entry) && { isSynced: true }),
    });
    const all = [...this.gathered.values()].sort(byIdentity);
    const missingReferences: RequiredObject[] = [];
    const unchecked: string[] = [];
    for (const entry of all.filter(({ kind }) => kind === 'ConfigMap')) {
      const { namespace, name, keys } = entry;
      // An expression may compute any text, and a name such as ".." would lead to another path.
      const found = isDnsSubdomain(name) ? await lister.get('configmaps', namespace, name, []) : undefined;
      const missingKeys = found ? [...keys].filter((key) => lacksKey(found, key)).sort(compareText) : [];
      if (found === null) unchecked.push(`${namespace}/${name}`);
      else if (!found) missingReferences.push(described(entry));
      else if (missingKeys.length > 0) missingReferences.push({ ...described(entry), missingKeys });
    }
    if (unchecked.length > 0) {
      notes.add(
        `Steps need ConfigMaps that were not checked, for lack of the right to get configmaps: ${listSome(unchecked)}.`,
      );
    }
    return { missingReferences, neededSecrets: all.filter(({ kind }) => kind === 'Secret').map(described) };
  }
}
