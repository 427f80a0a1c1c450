// `patchesJson6902` as edits.
import * as z from 'zod';
import type { Position } from '../../../mutators/patch/merge.ts';
import { parsePointer } from '../../kube/json.ts';
import { typeAt, type Type } from '../../kube/model/types.ts';
import { quote } from '../../kube/text.ts';
import { InputError } from '../../yaml/input-error.ts';
import { parseYaml } from '../../yaml/read.ts';
import { entryAt, field } from '../rules/access.ts';
import { editIn, idOf, keysOfList, termAt, type Edit, type Segment } from '../rules/edit.ts';
import { isPresent, present, relation } from '../rules/logic.ts';
import { cel, formOf, INTEGER, readsOf, textOf, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { parseStrictly } from '../source.ts';
import { adding } from './adding.ts';
import { failWithout, indexOfLoop, type Scope } from './scope.ts';
import { mapStrings, MarkedText } from './variables.ts';

const operations = z.array(
  z.strictObject({
    op: z.string(),
    from: z.string().startsWith('/').optional(),
    path: z.string().startsWith('/'),
    value: z.unknown().optional(),
  }),
);

type PatchOperation = z.infer<typeof operations>[number];

function parseOperations({ text }: MarkedText): PatchOperation[] {
  try {
    return parseStrictly(operations, parseYaml(text, 'patchesJson6902')[0]?.value);
  } catch (error) {
    throw error instanceof InputError ? new Untranslatable(error.message.split('\n')[0], { cause: error }) : error;
  }
}

interface Address {
  readonly path: readonly Segment[];
  /** Where in the list at `path` an entry is to be added. */
  readonly position?: Position;
  readonly conditions: readonly Term[];
}

/** Whether the loop's conditions leave one entry at most, since they ask for its name. */
function takesOne({ variable }: Scope['foreach'][number], { when }: Scope): boolean {
  const start = `${field(variable, 'name').text} == '`;
  return when.some(({ text }) => text.startsWith(start) && /^[^']*'$/.test(text.slice(start.length)));
}

function addressOf({ op, path: pointer }: PatchOperation, marked: MarkedText, scope: Scope): Address {
  const { segments } = parsePointer(pointer);
  const [path, conditions]: [Segment[], Term[]] = [[], []];
  for (const [depth, text] of segments.entries()) {
    const parent = termAt(scope.object, path);
    const isLast = depth === segments.length - 1;
    const variable = marked.variable(text);
    const loop = scope.foreach.find(
      (one) => variable?.text === indexOfLoop(one).text && variable.variables[0] === one.variable.text,
    );
    if (loop) {
      if (loop.isFiltered) throw new Untranslatable("its elementIndex counts only some of a list's entries");
      if (loop.list.text !== parent.text) throw new Untranslatable("it uses one list's elementIndex in another");
      if (isLast && (op === 'add' || (op === 'remove' && loop.order !== 'Descending' && !takesOne(loop, scope))))
        throw new Untranslatable(
          "it moves a list's entries while it counts them; to remove some, set order: Descending",
        );
      path.push({ each: scope.loops.find(({ variable: own }) => own === loop.variable)! });
    } else if (formOf(parent.type) === 'map' || !/^(-|-?\d+)$/.test(text)) {
      const key = marked.string(text);
      path.push(textOf(key) ?? { key });
    } else if (isLast && op === 'add' && ['-', '-1', '0'].includes(text)) {
      return { path, conditions, position: text === '0' ? 'first' : 'last' };
    } else {
      if (text === '-' || (isLast && (op !== 'replace' || parent.type.mergeKeys)))
        throw new Untranslatable(
          `it adds, replaces or removes a whole entry by its position, in ${quote(pointer.replace(/\p{Co}\d*/gu, ''))}`,
        );
      const index = Number(text);
      const entry = entryAt(parent, index);
      const [key, otherKey] = keysOfList(parent.type) ?? [];
      // Kyverno's `add` makes what is missing on its way. An entry that has keys would be invalid without them.
      const isMade = op === 'add' && !key && (index === 0 || index === -1);
      if (!isMade && !isLast) conditions.push({ ...isPresent(entry), reads: [] });
      const keys = key && !otherKey ? { [key]: { ...present(field(entry, key)), source: undefined, reads: [] } } : {};
      path.push({ entry: keys, index, ...(isMade && { position: 'last' }) });
    }
  }
  return { path, conditions };
}

/** Variables are put in before the patch is read as YAML, so one without quotes gives whatever its text reads as. */
function valueOf({ value }: PatchOperation, marked: MarkedText, type: Type): Term {
  const term = mapStrings(value, (text, path) => {
    const variable = marked.variable(text);
    if (!variable) return marked.string(text);
    const isQuoted = [`"${text}"`, `'${text}'`].some((quoted) => marked.text.includes(quoted));
    const place = path.reduce((parent, key) => typeAt(parent, key), type);
    const takesText = formOf(place) === 'string' || (place === type && type.name === 'integer');
    const isFromConfigMap = readsOf(variable).some(({ place: from }) => from[0] === 'reads' && from.includes('data'));
    if (!isQuoted && !takesText && isFromConfigMap && formOf(variable.type) === 'string')
      throw new Untranslatable("Kyverno reads a ConfigMap's text in its JSON patch as YAML, which CEL cannot");
    return isQuoted || (formOf(variable.type) === 'string' && !variable.guard) ? marked.string(text) : variable;
  });
  const isNumberAsText = type.name === 'integer' && formOf(term.type) === 'string' && !term.constant;
  return isNumberAsText ? { ...cel(INTEGER)`int(${term})`, guard: term.guard } : term;
}

/** Kyverno fails the whole patch where `replace` finds nothing, and so does this condition. */
function isReplaceable(target: Term, { isLenient }: Scope): Term {
  const isThere = isPresent(target);
  return { ...(isLenient || isThere === TRUE ? isThere : relation(target, '!=', cel(target.type)`null`)), reads: [] };
}

function pathsOverlap(one: Edit['path'], other: Edit['path']): boolean {
  return one.every((segment, depth) => depth >= other.length || idOf(segment) === idOf(other[depth]!));
}

export function jsonPatchEdits(written: string, outer: Scope): Edit[] {
  const marked = new MarkedText(written, { ...outer, pointer: undefined });
  const all = parseOperations(marked);
  const [edits, replaceable]: [Edit[], Term[]] = [[], []];
  const isWritten = (path: Edit['path']): boolean => edits.some((edit) => pathsOverlap(edit.path, path));

  function editsOf(operation: PatchOperation, index: number): Edit[] {
    const { op, from = '/' } = operation;
    if (!['add', 'replace', 'remove', 'copy'].includes(op))
      throw new Untranslatable(
        `it has the operation ${quote(op)}, and only add, replace, remove and copy are imported`,
      );
    const { path, position, conditions } = addressOf(
      op === 'copy' ? { ...operation, op: 'add' } : operation,
      marked,
      outer,
    );
    const scope = { ...outer, when: [...outer.when, ...conditions] };
    const target = termAt(scope.object, path);
    if (op === 'remove') return [editIn(scope, path, 'delete')];
    if (op === 'copy') {
      const source = addressOf({ op: 'replace', path: from }, marked, outer).path;
      if (position || isWritten(source)) throw new Untranslatable('it copies into a list, or what it has just written');
      const value = termAt(scope.object, source);
      return [editIn(scope, path, 'set', scope.isLenient ? value : present(value))];
    }
    if (operation.value == null) throw new Untranslatable(`its ${op} of ${quote(operation.path)} has no value`);
    if (!position) {
      if (op === 'replace' && !isWritten(path)) {
        replaceable.push(isReplaceable(target, scope));
        failWithout(scope, target.guard);
      }
      return [editIn(scope, path, 'set', valueOf(operation, marked, target.type))];
    }
    // Entries that are added one after another belong together, as a flag and its value do.
    const isAlike = (other: PatchOperation | undefined): boolean =>
      other?.op === 'add' && other.path === operation.path;
    if (isAlike(all[index - 1])) return [];
    const end = all.findIndex((other, at) => at > index && !isAlike(other));
    const entries = all
      .slice(index, end < 0 ? undefined : end)
      .map((one) => valueOf(one, marked, typeAt(target.type, 0)));
    return adding(scope, path, position === 'first' ? entries.reverse() : entries, position);
  }

  for (const [index, operation] of all.entries()) edits.push(...editsOf(operation, index));
  return edits.map((edit) => ({ ...edit, when: [...edit.when, ...replaceable] }));
}
