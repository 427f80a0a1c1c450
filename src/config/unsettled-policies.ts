// Policies that change their own result, and so are right only if they run exactly once. A step cannot promise that.
import type { Options } from '../../mutators/policy/options.ts';
import { isPolicyFailure, PolicyRun } from '../../mutators/policy/run.ts';
import type { Scope } from '../engine/attributes.ts';
import { COPYING_COST, sizeOf } from '../engine/budgets.ts';
import { RunContext } from '../engine/context.ts';
import { mayRead, type Expression } from '../engine/expression.ts';
import { standaloneStage } from '../engine/stage.ts';
import { applies, expressionsOf, type Step } from '../engine/step.ts';
import { copyJson, formatPath, parsePointer, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { differingPaths, withDefaults } from '../kube/model/stored-form.ts';
import type { Container, KubeObject } from '../kube/objects.ts';
import type { Report } from '../kube/schemas.ts';
import { listSome } from '../kube/text.ts';
import { WorkBudget } from '../kube/work-budget.ts';
import { podPathOf, SAMPLE_CONTAINER, sampleScope } from './samples.ts';

/** The budget for each step. What is not reached is left to the requests. */
const WORK = 600_000;

/** `import` judges each policy once, and no request is there to catch what it misses. */
const IMPORT_WORK = 4 * WORK;

const NAMES = ['a', 'b', 'c'];

/** The keys of labels and annotations that the step may ask for. */
function keysIn(expressions: readonly Expression[]): string[] {
  const read = expressions.flatMap(({ reads }) =>
    reads.filter((path) => /^(labels|annotations)$/.test(String(path.at(-2)))),
  );
  const written = expressions.flatMap(({ literals }) => literals);
  return [...read.map((path) => String(path.at(-1))), ...written].filter((key) => /^\w[\w./-]*$/.test(key));
}

/** A pod's spec with several entries in each list that policies often walk, and with this text where they look for one. */
function fullSpec(text: string): JsonRecord {
  const container = (name: string): Container => ({
    ...SAMPLE_CONTAINER,
    name,
    image: /^\w[\w.-]*\.\w+(\/|$)/.test(text) ? `${text.replace(/\/$/, '')}/${name}:1` : `${name}:latest`,
    args: NAMES,
    env: [...new Set([text, ...NAMES])].map((one) => ({ name: one, value: text })),
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '1', memory: '1Gi' } },
  });
  return {
    containers: ['a', 'b'].map(container),
    initContainers: [container('c')],
    volumes: NAMES.map((name) => ({ name, emptyDir: {} })),
    tolerations: NAMES.map((key) => ({ key, operator: 'Exists' })),
    imagePullSecrets: NAMES.map((name) => ({ name })),
  };
}

/** As `fullSpec`, but as most pods are: with one container, which has a port, and no init container. */
function usualSpec(text: string): JsonRecord {
  const { containers, tolerations } = fullSpec(text);
  return { containers: [{ ...(containers as Container[])[0], ports: [{ containerPort: 80 }] }], tolerations };
}

/** The plain sample of each kind of request, and then fuller ones that are made of the step's own literals. */
function* samplesFor(step: Step, specs: readonly (typeof fullSpec)[], budget: WorkBudget): Generator<Scope> {
  const plain = step.targets.map((target) => [target, sampleScope(target, step.match?.[0] ?? {}, budget)] as const);
  yield* plain.map(([, scope]) => scope);
  const keys = keysIn(expressionsOf(step));
  // Those with a dot or a slash come first, since they may be registries.
  const texts = ['sample', 'true', ...keys.filter((key) => /[./]/.test(key)), ...keys];
  const scopes = new Map(plain.toReversed().map(([{ resource }, scope]) => [resource, scope]));
  for (const text of new Set(texts)) {
    for (const [resource, scope] of [...scopes].reverse()) {
      // With only another key too, since a policy may as well ask for one of its own to be missing.
      for (const given of [{ 'another-key': text }, Object.fromEntries(keys.map((key) => [key, text]))]) {
        const object = copyJson(scope.object);
        const { labels, annotations } = object.metadata ?? {};
        object.metadata = {
          ...object.metadata,
          labels: { ...given, ...labels },
          annotations: { ...given, ...annotations },
        };
        const path = podPathOf(resource);
        if (!path) yield { ...scope, object: withDefaults(object) };
        for (const specFor of path ? specs : []) {
          const sample = copyJson(object);
          Object.assign(valueAt(sample, [...path!, 'spec']) as JsonRecord, specFor(text));
          yield { ...scope, object: withDefaults(sample) };
        }
      }
    }
  }
}

function pathsBetween(before: KubeObject, after: KubeObject): Path[] {
  return differingPaths(before, after).map((pointer) =>
    parsePointer(pointer).segments.map((key) => (/^\d+$/.test(key) ? Number(key) : key)),
  );
}

/**
 * Where a second run changes the result of the first. Throws if a run fails. With `keepsRepeats`, a second
 * run whose failure would deny the object counts as undoing the first.
 *
 * @param written what the step has written in any sample so far, by its text. This sample's paths are added.
 */
function changedAgain(step: Step, scope: Scope, written: Map<string, Path>, keepsRepeats: boolean): Path[] {
  const options = step.options(scope) as Options;
  const stage = standaloneStage([step], 'mutate', scope);
  const context = new RunContext(step, scope, options, { stage, runs: [] }, scope.budget);
  const runOn = (object: KubeObject): PolicyRun => new PolicyRun(object, options, context);

  const first = runOn(scope.object).mutate(false);
  const edits = pathsBetween(scope.object, first);
  for (const path of edits) written.set(formatPath(path), path);
  if (edits.length === 0) return [];
  let again = edits;
  try {
    again = pathsBetween(first, runOn(first).mutate(true, keepsRepeats));
  } catch (error) {
    if (!keepsRepeats || step.onError === 'skip' || !isPolicyFailure(error)) throw error;
  }
  if (again.length === 0) return [];

  // A condition that reads nothing of what is written is taken to hold, as it does for some other object.
  const variables = step.computed.flatMap(({ path, expressions }) => (path[0] === 'variables' ? expressions : []));
  const seesEdit = (one: Expression): boolean =>
    [one, ...(mayRead(one, ['variables']) ? variables : [])].some((reader) =>
      [...written.values()].some((path) => mayRead(reader, ['object', ...path])),
    );
  const guards = step.computed.filter(
    ({ path, expressions }) => path[0] === 'matchConditions' && expressions.some(seesEdit),
  );
  const match = step.match?.map((entry) =>
    entry.when && !seesEdit(entry.when) ? { ...entry, when: undefined } : entry,
  );
  const runsOn = (object: KubeObject): boolean =>
    applies({ ...step, match }, { ...scope, object }, [object]) &&
    guards.every(({ path }) => runOn(object).holds(Number(path[1])));
  return runsOn(scope.object) && runsOn(first) ? again : [];
}

/** @param keepsRepeats checks the policy as the API server would run it a second time, and not as a step does */
export function reportUnsettledPolicy(step: Step, report: Report, keepsRepeats = false): void {
  if (step.reference !== 'policy') return;
  const [budget, written] = [new WorkBudget(keepsRepeats ? IMPORT_WORK : WORK), new Map<string, Path>()];
  for (const scope of samplesFor(step, keepsRepeats ? [fullSpec, usualSpec] : [fullSpec], budget)) {
    try {
      // For making the sample, and for comparing its versions.
      budget.spend(3 * COPYING_COST * sizeOf(scope.object));
      const paths = changedAgain(step, scope, written, keepsRepeats).map(formatPath);
      if (paths.length === 0) continue;
      return report(
        [],
        `never settles: run on its own result, it ${keepsRepeats ? 'fails, or ' : ''}changes ${listSome(paths, 2)} again; make it leave alone what it has done`,
      );
    } catch {
      // A policy may well fail on a sample, and work on other objects.
      if (budget.isExhausted) return;
    }
  }
}
