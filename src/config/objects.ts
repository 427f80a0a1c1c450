// The config's `objects`: what each enforcing namespace should hold. src/sync puts them there.
import * as z from 'zod';
import type { SyncedObject } from '../engine/config.ts';
import { ExpressionFailure, type Expression } from '../engine/expression.ts';
import { mayReadObject, type MatchEntry } from '../engine/match.ts';
import { compileTemplate, ComputedOption } from '../engine/template.ts';
import { formatPath, partsOf, type JsonRecord, type Path } from '../kube/json.ts';
import { apiResourceOfObject, builtInResourceOf, workloadOf } from '../kube/kinds.ts';
import { fieldsOf, hasForm, lacksField, typeAt, typeOfResource, UNKNOWN_TYPE, type Type } from '../kube/model/types.ts';
import { bareNamespace, type KubeObject } from '../kube/objects.ts';
import { annotationKey, apiResource, dnsLabel, dnsSubdomain, labelKey, type Report } from '../kube/schemas.ts';
import { messageOf, nearestOf } from '../kube/text.ts';
import { compileExcept, compileMatch, type Shared } from '../steps/compile.ts';
import { endTime, matchEntry, oneOrList, stepName } from '../steps/schema.ts';
import { isConstant } from './values.ts';
import { namespaceScope, typeInManifest, withText } from './wanted-objects.ts';

export const TOKEN_SECRET = 'kubernetes.io/service-account-token';

const NOT_LITERAL = 'cannot be an expression, since the rights of patchbay sync go by it; write the value itself';
const literal = z.string().refine((text) => !text.includes('${{'), { error: NOT_LITERAL, abort: true });

const namespaceEntry = matchEntry.pick({ namespaces: true, namespaceSelector: true, when: true });

function hasCondition({ namespaces, when, namespaceSelector = {} }: z.infer<typeof namespaceEntry>): boolean {
  return (
    !!(namespaces ?? when) || Object.values<object>(namespaceSelector).some((part) => Object.keys(part).length > 0)
  );
}

const exceptEntry = namespaceEntry
  .extend({ reason: z.string().optional().describe('Why the exception exists.'), until: endTime.optional() })
  .refine(hasCondition, { error: 'has no condition, so it would exempt everything; add one, such as namespaces' });

const copySchema = z.strictObject({
  apiResource: z.enum(['configmaps', 'secrets']),
  namespace: dnsLabel,
  name: dnsSubdomain,
  as: dnsSubdomain.optional().describe("The copies' name; by default the source's."),
});

const manifestSchema = z.looseObject({
  apiVersion: literal.regex(/^([a-z0-9.-]+\/)?[a-z0-9]+$/, { error: 'is not an API version; write it like policy/v1' }),
  kind: literal.regex(/^[A-Za-z][A-Za-z0-9-]*$/, { error: 'is not a kind; write it like ConfigMap' }),
  metadata: z.strictObject({
    name: literal.regex(/^[A-Za-z0-9][\w.:-]{0,252}$/, { error: 'is not a name; write it like ca-bundle' }),
    labels: z.union([z.record(labelKey, z.string()), z.string()]).optional(),
    annotations: z.union([z.record(annotationKey, z.string()), z.string()]).optional(),
  }),
});

export const objectSchema = z.strictObject({
  name: stepName.describe('Unique among the objects.'),
  match: oneOrList(namespaceEntry)
    .optional()
    .describe('For the enforcing namespaces where any entry holds; by default all.'),
  except: oneOrList(exceptEntry).optional().describe('Not for the namespaces where any entry holds.'),
  copy: copySchema.optional().describe('A ConfigMap or a Secret to copy.'),
  manifest: manifestSchema.optional().describe('An object to create. Strings may hold `${{ }}` expressions.'),
  createOnly: z
    .boolean()
    .default(false)
    .describe("It is made where it is missing, and is then the namespace's to edit."),
  apiResource: apiResource.optional().describe('For a manifest of a custom kind whose plural is not the usual one.'),
});

type Written = z.infer<typeof objectSchema>;

const VARIABLES: unknown[] = ['values', 'namespaceObject'];

function foreignVariable({ reads }: Expression): string | undefined {
  const read = reads.find(([variable]) => !VARIABLES.includes(variable));
  return read && `${formatPath(read.slice(0, 1))} does not exist here; objects can read ${VARIABLES.join(' and ')}`;
}

/** Of the top-level `except`: an entry that exempts a whole namespace keeps the objects out of it too. */
function isByNamespace(entry: MatchEntry): boolean {
  const { when, users, groups } = entry;
  return !users && !groups && !mayReadObject({ ...entry, when: undefined }) && !(when && foreignVariable(when));
}

function checkManifest(manifest: KubeObject, written: Written, report: Report): void {
  const [kind, usual] = [String(manifest.kind), apiResourceOfObject(manifest)];
  const builtIn = builtInResourceOf(manifest);
  if (builtIn?.namespaced === false) report(['manifest', 'kind'], `a ${kind} is in no namespace; apply it yourself`);
  else if (usual === 'pods' || workloadOf(manifest))
    report(['manifest', 'kind'], `a ${kind} runs pods, which patchbay sync never disturbs; apply it yourself`);
  else if (!builtIn && !apiResource.safeParse(usual).success)
    report(['manifest', 'kind'], `${String(manifest.apiVersion)} has no kind ${kind}; check both`);
  else if (written.apiResource && (builtIn || !written.apiResource.endsWith(usual.slice(usual.indexOf('.')))))
    report(['apiResource'], `is for a custom kind's plural in its own group; remove it, and ${usual} is used`);
  if ('status' in manifest) report(['manifest', 'status'], "is the cluster's to write; remove it");
  if (usual === 'secrets' && manifest.type === TOKEN_SECRET)
    report(['manifest', 'type'], "would make a ServiceAccount's token; mount a projected token instead");
  // The account of sync may bind this one role.
  if (usual.startsWith('rolebindings.rbac.') && JSON.stringify(manifest.roleRef ?? '').includes('${{'))
    report(['manifest', 'roleRef'], NOT_LITERAL);
}

/** A field that the model lacks may be newer than Patchbay, so it is refused only if it is close to a known one. */
function checkFields(value: unknown, type: Type, path: Path, report: Report): void {
  if (value == null || value instanceof ComputedOption || type === UNKNOWN_TYPE) return;
  if (!hasForm(value, type))
    return report(path, type.name === 'string' ? 'must be text; put it in quotes' : `is not a valid ${type.name}`);
  if (typeof value !== 'object' || type.name === 'opaque') return;
  for (const [key, part] of partsOf(value)) {
    const meant = lacksField(type, String(key)) && nearestOf(String(key), [...(fieldsOf(type)?.keys() ?? [])]);
    if (meant) report([...path, key], `unknown key; did you mean "${meant}"?`);
    else checkFields(part, typeAt(type, key), [...path, key], report);
  }
}

/** Reports the expressions that fail in every namespace. An entry that `values` switch off may read what they lack. */
function tryExpressions(object: SyncedObject, report: Report): void {
  const scope = namespaceScope(bareNamespace('sample'));
  const isOff = ({ when }: MatchEntry): boolean => !!when && isConstant(when) && when.evaluate(scope) === false;
  const attempt = (path: Path, expressions: readonly Expression[], evaluate: () => unknown): unknown => {
    try {
      return evaluate();
    } catch (error) {
      const lacksValue = error instanceof ExpressionFailure && error.missingPath?.[0] === 'values';
      if (lacksValue || expressions.every(isConstant)) report(path, messageOf(error));
      return undefined;
    }
  };
  if (attempt(['match'], [], () => object.match?.every(isOff))) return;
  for (const option of object.template?.computed ?? []) {
    const [path, type] = [['manifest', ...option.path], typeInManifest(object, option.path)];
    const value = attempt(path, option.expressions, () => option.evaluate(scope, undefined));
    if (option.expressions.every(isConstant)) checkFields(withText(value, type), type, path, report);
  }
}

function compileObject(
  fields: JsonRecord,
  { values, except = [] }: Required<Shared>,
  onProblem: Report,
): SyncedObject[] {
  let isSound = true;
  const report: Report = (path, message) => {
    isSound = false;
    onProblem(path, message);
  };
  const written = objectSchema.safeParse(fields).data;
  if (!written) return [];
  const { name, copy, manifest, createOnly } = written;
  const conditions = { match: compileMatch(fields, report, values), except: compileExcept(fields, values, report) };
  for (const [field, entries = []] of Object.entries(conditions)) {
    for (const [index, { when }] of entries.entries()) {
      const problem = when && foreignVariable(when);
      if (problem) report([field, ...(Array.isArray(fields[field]) ? [index] : []), 'when'], problem);
    }
  }
  const common = {
    name,
    createOnly,
    match: conditions.match,
    except: [...conditions.except, ...except.filter(isByNamespace)],
  };

  let compiled: SyncedObject;
  if (copy && !manifest) {
    if (written.apiResource) report(['apiResource'], 'is for a manifest; remove it');
    const kind = copy.apiResource === 'secrets' ? 'Secret' : 'ConfigMap';
    const target = { apiResource: copy.apiResource, apiVersion: 'v1', kind, name: copy.as ?? copy.name };
    compiled = { ...common, target, source: { namespace: copy.namespace, name: copy.name } };
  } else if (manifest && !copy) {
    checkManifest(manifest as KubeObject, written, report);
    const template = compileTemplate(manifest, (path, message) => report(['manifest', ...path], message), values);
    for (const { path, expressions } of template.computed) {
      const problem = expressions.map(foreignVariable).find(Boolean);
      if (problem) report(['manifest', ...path], problem);
    }
    const { apiVersion, kind, metadata } = manifest;
    const resource = written.apiResource ?? apiResourceOfObject({ apiVersion, kind });
    compiled = { ...common, target: { apiResource: resource, apiVersion, kind, name: metadata.name }, template };
    checkFields(template.tree, typeOfResource(resource), ['manifest'], report);
  } else {
    report([], 'needs either copy or manifest');
    return [];
  }
  if (compiled.target.kind === 'Secret' && ![written.match ?? {}].flat().every(hasCondition))
    report(
      ['match'],
      "is needed for a Secret, which everyone in a namespace can use; for all, write namespaces: ['*']",
    );
  if (isSound) tryExpressions(compiled, report);
  return [compiled];
}

/** @param files each file's `objects` as written, and where to report what their schema cannot see */
export function compileObjects(
  files: readonly { written: unknown; report: Report }[],
  shared: Required<Shared>,
): SyncedObject[] {
  const objects: SyncedObject[] = [];
  for (const { written, report } of files) {
    for (const [index, fields] of (Array.isArray(written) ? (written as JsonRecord[]) : []).entries()) {
      const reportEntry: Report = (path, message) => report([index, ...path], message);
      for (const object of compileObject(fields, shared, reportEntry)) {
        if (objects.some(({ name }) => name === object.name))
          reportEntry(['name'], 'is that of another object too; give each a name of its own');
        objects.push(object);
      }
    }
  }
  return objects;
}
