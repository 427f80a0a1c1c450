// What a tenant's step may say. The engine judges each edit as well; these rules tell the author at once.
import { mayRead } from '../../engine/expression.ts';
import { POD_CREATION, resolveHandles, targetKey } from '../../engine/handles.ts';
import { ENTRY_FIELDS, type Step } from '../../engine/step.ts';
import { isRecord, valueAt, type JsonRecord } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
import type { Report } from '../../kube/schemas.ts';
import { quote, suggest } from '../../kube/text.ts';
import { BUILT_IN_NAMES, builtInNamed, isModulePath } from '../../steps/built-ins.ts';
import { compileStep } from '../../steps/compile.ts';
import { valuesIn } from '../limits.ts';
import { CLOSED_TO_TENANTS, isClosedToTenants } from './additions.ts';
import { mutatorProblem, type TenantPolicy } from './schema.ts';

const TAKES = { mutate: new Set([POD_CREATION]), validate: new Set<string>(), withParent: new Set<string>() };

const ALTERING_OPTIONS = ['remove', 'overrides', 'overwrite', 'rewrite'];
const ONLY_VALUES = { apiResources: 'pods', operations: 'CREATE' };

const NO_REQUESTER = "a tenant's step cannot read request.userInfo";

function checkOptions(options: JsonRecord, report: Report): void {
  for (const option of ALTERING_OPTIONS) {
    if (options[option]) report(['options', option], "a tenant's step only adds; leave this out");
  }
  for (const [option, only] of Object.entries(ONLY_VALUES)) {
    if ([options[option] ?? only].flat().some((item) => item !== only))
      report(['options', option], "a tenant's step acts only on new pods; leave this out");
  }
  for (const [root, part] of Object.entries({ defaults: [], annotations: ['metadata', 'annotations'] })) {
    for (const [, path] of valuesIn(options[root], part)) {
      if (isClosedToTenants(path) && !isClosedToTenants(path.slice(0, -1)))
        report(['options', root, ...path.slice(part.length)], CLOSED_TO_TENANTS);
    }
  }
}

/** A validating handle that counts even without its option, as for a namespace's annotation, is just never called. */
function restricts({ mutator, written }: Step): boolean {
  if (!mutator.validate) return false;
  const asked = mutator.handles.filter(({ onlyIf }) => !onlyIf?.some(({ orUnset }) => orUnset));
  return resolveHandles(asked, ['validate'], written).length > 0;
}

function checkRequester(step: Step, report: Report): void {
  const hint = `${NO_REQUESTER}; name the field of request that you need`;
  for (const field of ENTRY_FIELDS) {
    for (const { users, groups, when } of step[field] ?? []) {
      if (users ?? groups) report([field], `${NO_REQUESTER}; leave out users and groups`);
      if (when && mayRead(when, ['request', 'userInfo'])) report([field], hint);
    }
  }
  for (const { path, expressions } of step.computed) {
    if (expressions.some((each) => mayRead(each, ['request', 'userInfo']))) report(['options', ...path], hint);
  }
}

/** Its expressions have no variable `values`. */
function compileTenantStep(written: JsonRecord, objectName: string, report: Report): Step | undefined {
  const reference = String(written.mutator);
  const mutator = builtInNamed(reference);
  if (!mutator) {
    const remedy = isModulePath(reference) ? "a tenant's step cannot be a module" : suggest(reference, BUILT_IN_NAMES);
    report(['mutator'], `${quote(reference)} is not a built-in mutator; ${remedy}`);
    return undefined;
  }
  // The limits on a tenant's expressions know only of `${{ }}` and `when`.
  if (mutator.bareExpressions) {
    report(['mutator'], `a tenant's step cannot be a ${mutator.name}; use patch`);
    return undefined;
  }
  if (written.onError === 'deny') report(['onError'], "a tenant's step cannot deny a pod; leave this out");
  if (isRecord(written.options)) checkOptions(written.options, report);
  const step = compileStep(written, mutator, report);
  if (!step) return undefined;

  checkRequester(step, report);
  const targets = step.targets.filter((target) => target.phase === 'mutate' && targetKey(target) === POD_CREATION);
  if (restricts(step) || mutator.isGuard)
    report([], "is a restriction, which only the platform's config can have; a tenant's step only adds");
  else if (targets.length === 0) report([], "does not act on new pods, and a tenant's step acts on nothing else");
  return { ...step, name: `${objectName}/${step.name}`, origin: 'tenant', onError: 'skip', targets, takes: TAKES };
}

export function compileTenantSteps(
  { metadata, spec }: KubeObject,
  reportInSpec: Report,
  policy?: TenantPolicy,
): Step[] {
  const steps: Step[] = [];
  const written = valueAt(spec, ['steps']);
  for (const [index, fields] of Array.isArray(written) ? written.entries() : []) {
    if (!isRecord(fields) || typeof fields.mutator !== 'string') continue;
    const report: Report = (path, message) => reportInSpec(['steps', index, ...path], message);
    const step = compileTenantStep(fields, metadata?.name ?? '', report);
    if (!step) continue;
    const forbidden = policy && mutatorProblem(policy, step.reference);
    if (forbidden) report(['mutator'], forbidden);
    if (steps.some(({ name }) => name === step.name))
      report(['name'], `another step is called ${quote(fields.name ?? step.reference)} too; give each its own name`);
    steps.push(step);
  }
  return steps;
}
