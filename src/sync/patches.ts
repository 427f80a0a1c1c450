// Sends an empty patch to a stored object that a step would change on UPDATE. The webhook then makes the edit.
import { hasStatus, type ApiClient } from '../cluster/client.ts';
import { changedPointers, changesPodTemplate, missedUpdate, type MissedUpdate } from '../drift/missed-update.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { SyncChange } from './report.ts';
import { objectPath, reasonFor, retryingConflicts, type Writer } from './writer.ts';

const REPLACES_PODS = {
  result: 'skipped',
  reason: 'its pod template would change; any update makes the edit, and replaces its pods',
} as const;

interface PatchSettings {
  readonly apply: boolean;
  /** Only the objects that one of these steps would change. */
  readonly steps?: readonly string[];
}

export class Patches {
  /** A Snapshot serves one piece of work at a time. */
  private lastDecision: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: ApiClient,
    private readonly writer: Writer,
    private readonly config: Config,
    private readonly environment: Environment,
    private readonly settings: PatchSettings,
  ) {}

  /** Undefined if the object needs no patch. It does not throw for a refusal. */
  async reconcile(listed: KubeObject, apiResource: string): Promise<SyncChange | undefined> {
    const { settings } = this;
    const { apiVersion = '', kind = '', metadata: { name = '', namespace } = {} } = listed;
    const path = objectPath({ apiResource, apiVersion, name }, namespace);
    let change: SyncChange | undefined;

    const attempt = async (object: KubeObject): Promise<SyncChange | undefined> => {
      const missed = await this.decide(object, apiResource);
      const steps = missed?.steps.map((step) => step.name) ?? [];
      if (!missed || (settings.steps && !steps.some((step) => settings.steps?.includes(step)))) return undefined;
      const { paths } = missed;
      change = { namespace: namespace ?? name, kind, name, steps, action: 'patch', result: 'planned', paths };
      if (missed.changesPodTemplate) return { ...change, ...REPLACES_PODS };
      return settings.apply ? { ...change, ...(await this.send(path, object)) } : change;
    };
    try {
      return await retryingConflicts(listed, () => this.client.request<KubeObject>(path), attempt);
    } catch (error) {
      if (!change) throw error;
      return hasStatus(error, 404) ? undefined : { ...change, result: 'failed', reason: reasonFor(error, apiResource) };
    }
  }

  private decide(object: KubeObject, apiResource: string): Promise<MissedUpdate | undefined> {
    const { config, environment } = this;
    const decision = this.lastDecision.then(() =>
      environment.cluster.resolve(() => missedUpdate(config, object, apiResource, environment)),
    );
    this.lastDecision = decision.catch(() => undefined);
    return decision;
  }

  /** A dry run comes first: the webhook may serve another config, and other webhooks act on the update too. */
  private async send(path: string, object: KubeObject): Promise<Pick<SyncChange, 'result' | 'reason' | 'paths'>> {
    const { metadata = {} } = object;
    const tried = await this.writer.mergePatch(path, {}, metadata, true);
    if (changesPodTemplate(this.config, object, tried)) return REPLACES_PODS;
    if (changedPointers(object, tried).length === 0)
      throw new Error('the webhook makes no edit; see whether it runs, and serves this config');
    return { result: 'done', paths: changedPointers(object, await this.writer.mergePatch(path, {}, metadata)) };
  }
}
