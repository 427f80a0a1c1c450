// Giving the pod's other containers a step's variables and mounts.
import type { V1VolumeMount } from '@kubernetes/client-node';
import { peek } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor, suppliedByAdmission } from '../../src/kube/authorship.ts';
import { matchesAnyGlob, matchesGlob } from '../../src/kube/glob.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { newContainers } from '../../src/kube/pod.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { containerNamed, typeOfContainer } from '../shared/containers.ts';
import { findInEnvFrom } from '../shared/env-from.ts';
import {
  leftOutMount,
  leftOutVariables,
  nestingProblem,
  NO_SUBPATH,
  notFilledYet,
  variablesNeeding,
  volumesFilledBy,
} from '../shared/mounts.ts';
import { addEnv, addEnvFrom, appendEnv } from './env.ts';
import type { Options } from './options.ts';
import { holdsUpPod, indexFor } from './position.ts';
import type { StepVolumes } from './volumes.ts';

/** One run of a step on one pod. */
export interface SidecarRun {
  readonly pod: Pod;
  readonly options: Options;
  readonly context: Context<Pod, Options>;
  readonly volumes: StepVolumes;
}

/** In units of work, for each entry that a container is given. The draft counts only those that it takes. */
const ENTRY_COST = 8;

function isTarget(container: Container, list: string, { options, context }: SidecarRun): boolean {
  const { name } = container;
  const { targets, targetTypes, injected } = options;
  const wanted = targets.filter((glob) => !glob.startsWith('!'));
  return (
    !containerNamed(injected, name) &&
    (wanted.length === 0 || matchesAnyGlob(wanted, name)) &&
    !targets.some((glob) => glob.startsWith('!') && matchesGlob(glob.slice(1), name)) &&
    (targetTypes?.includes(typeOfContainer(container, list, context.isInjected)) ?? true)
  );
}

/**
 * Where the step's containers go among the init containers. Without a `position`, that is ahead of the first that would
 * wait for a sidecar in vain. They pass none that fills a volume for them, and none that an earlier webhook put in front
 * of the client's, since that may set up the pod's network.
 */
export function insertionIndex(run: SidecarRun): number {
  const { pod, options, context, volumes } = run;
  const { position, toSidecars, native, injected } = options;
  const list = pod.spec.initContainers ?? [];
  if (position || toSidecars.length === 0 || !native) return indexFor(position ?? 'last', list);
  const received = context.request.object as Pod;
  const fromWebhooks = new Set(splitByAuthor(received, received)[1].map(({ name }) => name));
  const used = new Set(
    injected.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => volumes.nameOf(name))),
  );
  const lastFiller = list.findLastIndex((one) =>
    volumesFilledBy(one, (name) => volumes.volumeNamed(name)).some((name) => used.has(name)),
  );
  const index = list.findIndex(
    (one, at) =>
      at > lastFiller && !fromWebhooks.has(one.name) && holdsUpPod(one) && isTarget(one, 'initContainers', run),
  );
  return index < 0 ? list.length : index;
}

/**
 * Keeps the variables that lead to the step's sidecars from an init container that runs before them. It has ours already
 * if the sidecars have been moved behind it. Gives their names.
 */
function withholdSidecarVariables(container: Container, { options, context }: SidecarRun): readonly string[] {
  const { toSidecars, env, appendEnv: appended } = options;
  const received = context.request.object as Pod;
  const path = ['spec', 'initContainers', { name: container.name }];
  const arrived = containerNamed(received.spec.initContainers ?? [], container.name);
  context.budget.spend(received.spec.initContainers?.length ?? 0);
  const isFromClient = (name: string): boolean =>
    !!arrived?.env?.some((one) => one.name === name) && !suppliedByAdmission(received, [...path, 'env', { name }]);
  const ours = [...env, ...appended].filter(({ name }) => toSidecars.includes(name));
  const stale = container.env?.filter(
    ({ name, value }) => ours.some((one) => one.name === name && one.value === value) && !isFromClient(name),
  );
  if (stale?.length) {
    const kept = container.env?.filter((one) => !stale.includes(one));
    container.env = kept?.length ? kept : undefined;
  }
  const lacking = ours.filter((one) => !env.includes(one) || !container.env?.some(({ name }) => name === one.name));
  // Only a container's author can do anything about it.
  if (lacking.length > 0 && arrived && !suppliedByAdmission(received, path)) {
    const names = listSome(lacking.map(({ name }) => quote(name)));
    context.warn(
      `container ${quote(container.name)} does not get ${names}, which would lead to a sidecar that starts after it`,
    );
  }
  return toSidecars;
}

/** The volumes that a container fills, if it is one of the step's init containers. */
function ownVolumesFilledBy({ name }: Container, { volumes, options }: SidecarRun): string[] {
  const declared = containerNamed(options.initContainers, name);
  return declared ? volumesFilledBy(declared, (volume) => volumes.volumeNamed(volumes.nameOf(volume))) : [];
}

/** The step's volumes that are still empty, each with the name of the container that will fill it. */
type Unfilled = ReadonlyMap<string, string>;

const ALL_FILLED: Unfilled = new Map();

/** The mounts that the container has to go without, each with a warning. */
function leftOutMounts(container: Container, unfilled: Unfilled, run: SidecarRun): V1VolumeMount[] {
  const { volumes, context } = run;
  const { volumeMounts } = run.options;
  if (volumeMounts.length === 0) return [];
  const mounts = [...(peek(container, 'volumeMounts') ?? [])];
  const nesting = {
    volumeNamed: (name: string) => volumes.volumeNamed(name),
    isOurs: (mount: V1VolumeMount) => volumes.isOurMount(mount),
    budget: context.budget,
  };
  return volumeMounts.filter((declared) => {
    if (volumes.mountInPlaceOf(declared, mounts, context.budget)) return false;
    const mount = { ...declared, name: volumes.nameOf(declared.name) };
    const filler = unfilled.get(declared.name);
    const problem = filler ? notFilledYet(filler) : nestingProblem(mount, mounts, nesting);
    if (problem) context.warn(leftOutMount(container.name, mount, problem));
    else mounts.push(mount);
    return problem;
  });
}

/** @param withheld the names of variables that it does not get */
function addToTarget(
  container: Container,
  unfilled: Unfilled,
  run: SidecarRun,
  withheld: readonly string[] = [],
): void {
  const { volumes, options, context } = run;
  const { budget } = context;
  budget.spend(ENTRY_COST * (options.env.length + options.envFrom.length + options.appendEnv.length));
  const leftOut = leftOutMounts(container, unfilled, run);
  const lost =
    leftOut.length + unfilled.size > 0
      ? variablesNeeding(leftOut, [...options.env, ...options.appendEnv], budget, [...unfilled.keys()])
      : undefined;
  if (lost?.size) context.warn(leftOutVariables(container.name, lost));
  const isDue = ({ name }: { name: string }): boolean => !lost?.has(name) && !withheld.includes(name);
  const inSources = findInEnvFrom(container, [...options.env, ...options.appendEnv].filter(isDue), context);
  const gets = (variable: { name: string }): boolean => isDue(variable) && !inSources.leftOut.has(variable.name);

  const ofAllSteps = (): Options['appendEnv'] => context.allOptions.flatMap((other) => other.appendEnv);
  // First, so that a variable of `env` which these refer to goes in front of them.
  for (const appended of options.appendEnv) {
    const isInEnvFrom = inSources.defined.has(appended.name);
    const warning = gets(appended) && appendEnv(container, appended, isInEnvFrom, ofAllSteps, budget);
    if (warning) context.warn(warning);
  }
  const env = options.env.filter((variable) => gets(variable) && !inSources.defined.has(variable.name));
  addEnv(container, volumes.withNamesInPod(env), budget);
  addEnvFrom(container, options.envFrom);
  for (const mount of options.volumeMounts) {
    if (leftOut.includes(mount)) continue;
    if (context.oldObject && (mount.subPath || mount.subPathExpr)) {
      context.warn(leftOutMount(container.name, mount, NO_SUBPATH));
    } else if (!volumes.mount(container, mount, budget)) {
      context.warn(leftOutMount(container.name, mount, 'it has its own use for that path or volume'));
    }
  }
}

export function addToTargets(run: SidecarRun): void {
  const { pod } = run;
  const { oldObject } = run.context;
  const initContainers = oldObject ? [] : (pod.spec.initContainers ?? []);
  const unfilled = new Map(
    initContainers.flatMap((filler) => ownVolumesFilledBy(filler, run).map((name) => [name, filler.name])),
  );
  const { sidecars, toSidecars } = run.options;
  const unstarted = new Set(toSidecars.length > 0 ? sidecars.map(({ name }) => name) : []);
  for (const container of initContainers) {
    unstarted.delete(container.name);
    if (isTarget(container, 'initContainers', run)) {
      const isEarly = unstarted.size > 0 && holdsUpPod(container);
      addToTarget(container, unfilled, run, isEarly ? withholdSidecarVariables(container, run) : []);
    }
    for (const [volume, filler] of unfilled) if (filler === container.name) unfilled.delete(volume);
  }
  const list = oldObject ? 'ephemeralContainers' : 'containers';
  for (const container of oldObject ? newContainers(pod, oldObject) : (pod.spec.containers ?? [])) {
    if (isTarget(container, list, run)) addToTarget(container, ALL_FILLED, run);
  }
}
