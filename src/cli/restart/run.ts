import { hasStatus } from '../../cluster/client.ts';
import { isRollingOut } from '../../cluster/installed-config.ts';
import { pause } from '../../cluster/retry.ts';
import type { ConfigPaths } from '../../config/files.ts';
import type { Config } from '../../engine/config.ts';
import { messageOf, printable } from '../../kube/text.ts';
import { planRestart } from '../../restart/plan.ts';
import { isComplete, type RestartReport } from '../../restart/report.ts';
import { RestartRun } from '../../restart/run.ts';
import type { Session } from '../../restart/session.ts';
import { RestartState, type StateName } from '../../restart/state.ts';
import { NotFoundError } from '../../scan/cluster.ts';
import { connect, type ScopeFlags } from '../connect.ts';
import { EXIT, UsageError } from '../exit.ts';
import { checkStepFlag, type BaselineFlags, type StepFlags } from '../flags.ts';
import { loadForCluster } from '../load-config.ts';
import { paintFor } from '../terminal/colors.ts';
import { caveatLines, showProgress } from '../terminal/messages.ts';
import { formatRestart } from './text.ts';

export interface RestartFlags
  extends
    ConfigPaths,
    BaselineFlags,
    ScopeFlags,
    StepFlags,
    Pick<Session, 'namespaceSelector' | 'skipTenantChanges' | 'rollouts'> {
  readonly pod?: string;
  readonly apply?: boolean;
  readonly parallel: number;
  readonly max?: number;
  readonly soak: number;
  readonly timeout: number;
  readonly state?: StateName;
  readonly force?: boolean;
  readonly verbose?: boolean;
  readonly output: 'table' | 'json';
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function showEvent(line: string): void {
  showProgress('');
  console.error(printable(line));
}

/** The first signal lets the run end with its report. The second ends the process. */
async function interruptibly<T>(interruption: AbortController, work: () => Promise<T>): Promise<T> {
  const stopListening = (): void => SIGNALS.forEach((signal) => process.off(signal, interrupt));
  const interrupt = (): void => {
    stopListening();
    interruption.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  return work().finally(stopListening);
}

/** While the webhook itself rolls out, a new pod may still get the old config, which would stop the run. */
async function awaitWebhookRollout({ client, config, timeoutMs, signal }: Session): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (let tries = 0; performance.now() < deadline && (await isRollingOut(client, config)); tries++) {
    if (tries === 0) showEvent("waiting for the webhook's replicas with another config to stop");
    await pause(1000, signal);
  }
}

async function planAndRun(flags: RestartFlags, config: Config, baseline?: Config): Promise<RestartReport> {
  const { pod, parallel, max = Infinity, force = false } = flags;
  const { client, namespace } = await connect(flags);
  const interruption = new AbortController();
  const session: Session = {
    ...flags,
    config,
    baseline,
    client,
    steps: flags.step,
    soakMs: flags.soak,
    timeoutMs: flags.timeout,
    signal: interruption.signal,
    onProgress: showProgress,
  };
  try {
    if (flags.apply && !force) await awaitWebhookRollout(session);
    const state = flags.state && (await RestartState.read(client, flags.state, config, force));
    const plan = await planRestart(session, { namespace, pod });
    checkStepFlag(flags, [...new Set([...config.steps.map(({ name }) => name), ...plan.outdatingSteps])]);
    const run = new RestartRun(session, plan, { parallel, max, force, state, onEvent: showEvent });
    return flags.apply ? await interruptibly(interruption, () => run.apply()) : run.preview();
  } catch (error) {
    if (flags.namespaceSelector && hasStatus(error, 400))
      throw new UsageError(`--namespace-selector: ${messageOf(error)}`);
    throw error instanceof NotFoundError ? new UsageError(error.message) : error;
  } finally {
    showProgress('');
    client.close();
  }
}

export async function restart(flags: RestartFlags): Promise<void> {
  if (flags.timeout <= flags.soak) throw new UsageError('--timeout must be longer than --soak, which is a part of it');
  const { config, baseline } = await loadForCluster(flags);
  const report = await planAndRun(flags, config, baseline);
  // Set first, since a reader that closes the pipe ends the process.
  if (!isComplete(report)) process.exitCode = EXIT.failed;
  if (flags.output === 'json') console.log(JSON.stringify(report, null, 2));
  else console.log(formatRestart(report, paintFor(process.stdout), !!flags.verbose));
  for (const line of caveatLines(report)) console.error(line);
}
