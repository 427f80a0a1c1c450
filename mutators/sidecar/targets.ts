// Giving the pod's other containers a step's variables and mounts.
import type { V1VolumeMount } from '@kubernetes/client-node';
import { peek } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { matchesAnyGlob, matchesGlob } from '../../src/kube/glob.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { newContainers } from '../../src/kube/pod.ts';
import { containerNamed, typeOfContainer } from '../shared/containers.ts';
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
import type { StepVolumes } from './volumes.ts';

/** One run of a step on one pod. */
export interface SidecarRun {
  readonly pod: Pod;
  readonly options: Options;
  readonly context: Context<Pod>;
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

function addToTarget(container: Container, unfilled: Unfilled, run: SidecarRun): void {
  const { volumes, options, context } = run;
  const { budget } = context;
  budget.spend(ENTRY_COST * (options.env.length + options.envFrom.length + options.appendEnv.length));
  const leftOut = leftOutMounts(container, unfilled, run);
  const lost =
    leftOut.length + unfilled.size > 0
      ? variablesNeeding(leftOut, [...options.env, ...options.appendEnv], budget, [...unfilled.keys()])
      : undefined;
  if (lost?.size) context.warn(leftOutVariables(container.name, lost));

  // First, so that a variable of `env` which these refer to goes in front of them.
  for (const appended of options.appendEnv) {
    const warning = !lost?.has(appended.name) && appendEnv(container, appended, budget);
    if (warning) context.warn(warning);
  }
  const env = lost ? options.env.filter(({ name }) => !lost.has(name)) : options.env;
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
  for (const container of initContainers) {
    if (isTarget(container, 'initContainers', run)) addToTarget(container, unfilled, run);
    for (const [volume, filler] of unfilled) if (filler === container.name) unfilled.delete(volume);
  }
  const list = oldObject ? 'ephemeralContainers' : 'containers';
  for (const container of oldObject ? newContainers(pod, oldObject) : (pod.spec.containers ?? [])) {
    if (isTarget(container, list, run)) addToTarget(container, ALL_FILLED, run);
  }
}
