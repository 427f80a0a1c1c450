// Hides what other webhooks have injected into a new pod, for a step that replaces an engine which ran before them.
import { original } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { KubeObject } from '../../src/kube/objects.ts';

type Hidden = Context['fromOtherWebhooks'];

function nameOf(entry: unknown): string {
  return String(valueAt(entry, ['name']));
}

function entriesIn(spec: JsonRecord, list: string): unknown[] {
  return Array.isArray(spec[list]) ? spec[list] : [];
}

function setEntries(spec: JsonRecord, list: string, entries: unknown[]): void {
  if (entries.length > 0) spec[list] = entries;
  else delete spec[list];
}

function hide(spec: JsonRecord, hidden: Hidden): void {
  for (const [list, names] of hidden) {
    const visible = entriesIn(spec, list).filter((entry) => !names.has(nameOf(entry)));
    setEntries(spec, list, visible);
  }
}

/**
 * The edited list with the hidden entries of `before`, where their webhook would have put them after the edit: the
 * leading ones first, and each other one before the entry that followed it, or else last.
 */
function withHiddenEntries(before: unknown[], edited: unknown[], names: ReadonlySet<string>): unknown[] {
  const remaining = new Set(edited.map(nameOf));
  const firstVisible = before.findIndex((entry) => !names.has(nameOf(entry)));
  const leading = before.slice(0, Math.max(firstVisible, 0));
  const preceding = new Map<string, unknown[]>();
  const pending: unknown[] = [];
  for (const entry of before.slice(leading.length)) {
    if (names.has(nameOf(entry))) pending.push(entry);
    else if (remaining.has(nameOf(entry))) preceding.set(nameOf(entry), pending.splice(0));
  }
  // The step may have added an entry of a hidden one's name, and a name may come only once.
  const visible = edited.filter((entry) => !names.has(nameOf(entry)));
  return [...leading, ...visible.flatMap((entry) => [...(preceding.get(nameOf(entry)) ?? []), entry]), ...pending];
}

/**
 * Runs `edit` while the draft lacks other webhooks' containers and volumes.
 *
 * @param edit gets the object as it was before the step, without them too
 */
export function hidingInjected(draft: KubeObject, context: Context, edit: (visible: KubeObject) => void): void {
  const [object, hidden] = [original(draft), context.fromOtherWebhooks];
  if (hidden.size === 0) return edit(object);
  const [before, visible] = [object.spec as JsonRecord, { ...(object.spec as JsonRecord) }];
  hide(visible, hidden);
  hide(draft.spec as JsonRecord, hidden);
  edit({ ...object, spec: visible });
  const spec = (draft.spec ??= {}) as JsonRecord;
  for (const [list, names] of hidden)
    setEntries(spec, list, withHiddenEntries(entriesIn(before, list), entriesIn(spec, list), names));
}
