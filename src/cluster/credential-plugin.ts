// A kubeconfig's `exec`, run as kubectl runs it. The client library sets no KUBERNETES_EXEC_INFO, hides a login's prompt,
// and runs a plugin again for every request unless its credential expires.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { isRecord, valueAt, type JsonRecord } from '../kube/json.ts';
import { messageOf, quote, shorten } from '../kube/text.ts';

/** Requests share one run of the plugin, so in a service a run that hangs must not be the last. */
const UNATTENDED_TIMEOUT_MS = 60_000;

export interface ExecConfig {
  readonly apiVersion?: string;
  readonly command: string;
  readonly args?: readonly string[] | null;
  readonly env?: readonly { name: string; value: string }[] | null;
  readonly installHint?: string;
  readonly interactiveMode?: 'Never' | 'IfAvailable' | 'Always';
  readonly provideClusterInfo?: boolean;
}

interface Credential {
  readonly token?: string;
  readonly clientCertificateData?: string;
  readonly clientKeyData?: string;
  readonly expirationTimestamp?: string;
}

/** Undefined for any other output. JSON.parse's own message would quote it, token included. */
function credentialIn(output: string): Credential | undefined {
  try {
    const status = valueAt(JSON.parse(output), ['status']);
    return isRecord(status) && (status.token || (status.clientCertificateData && status.clientKeyData))
      ? status
      : undefined;
  } catch {
    return undefined;
  }
}

export class CredentialPlugin {
  private cached: Credential | undefined;
  private running: Promise<Credential> | undefined;

  /**
   * @param cluster what `provideClusterInfo` tells the plugin
   * @param mayPrompt a person may be there, so the plugin gets the terminal, and as much time as a login takes
   */
  constructor(
    private readonly exec: ExecConfig,
    private readonly cluster: JsonRecord,
    readonly mayPrompt: boolean,
  ) {}

  async credential(): Promise<Credential> {
    const hasExpired = Date.parse(this.cached?.expirationTimestamp ?? '') <= Date.now();
    if (this.cached && !hasExpired) return this.cached;
    this.running ??= this.run().finally(() => (this.running = undefined));
    return (this.cached = await this.running);
  }

  /** For a credential that the API server has refused. */
  forget(): void {
    this.cached = undefined;
  }

  private async run(): Promise<Credential> {
    const { apiVersion, command, args, env, installHint, interactiveMode, provideClusterInfo } = this.exec;
    const failure = (what: string): Error => new Error(`the credential plugin ${quote(command)} ${what}`);
    const interactive = this.mayPrompt && interactiveMode !== 'Never' && isatty(0);
    if (interactiveMode === 'Always' && !interactive) throw failure('needs a terminal (interactiveMode: Always)');
    const spec = { interactive, cluster: provideClusterInfo ? this.cluster : undefined };
    const child = spawn(command, args ?? [], {
      env: {
        ...process.env,
        ...Object.fromEntries((env ?? []).map(({ name, value }) => [name, value])),
        KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec }),
      },
      // A service's log is JSON, so there the plugin's own messages go into the error.
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', this.mayPrompt ? 'inherit' : 'pipe'],
      signal: this.mayPrompt ? undefined : AbortSignal.timeout(UNATTENDED_TIMEOUT_MS),
    });
    const [output, messages] = await Promise.all([
      text(child.stdout!),
      child.stderr && text(child.stderr),
      once(child, 'exit'),
    ]).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw failure(`failed: ${messageOf(error)}`);
      throw failure(`was not found${installHint ? `; ${installHint.trim().replace(/\s+/g, ' ')}` : ''}`);
    });
    if (child.exitCode !== 0) {
      const said = messages ? `: ${shorten(messages.trim(), 500)}` : '';
      throw failure(`ended with ${child.signalCode ?? `status ${child.exitCode}`}${said}`);
    }
    const credential = credentialIn(output);
    if (!credential) throw failure('printed no ExecCredential with a token, or with a certificate and its key');
    return credential;
  }
}
