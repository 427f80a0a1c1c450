// What one run tells the next, in a ConfigMap: that it has stopped, and which replacements are under way.
import * as z from 'zod';
import { hasStatus, type ApiClient } from '../cluster/client.ts';
import { configContentOf } from '../cluster/installed-config.ts';
import type { Config } from '../engine/config.ts';
import { hashJson } from '../engine/revision/hash.ts';
import { valueAt } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { replacementSchema, type Replacement } from './replacement.ts';
import type { Stop } from './report.ts';

const KEY = 'patchbay-restart.json';

const storedSchema = z.object({
  /** The config's digest. The rest holds for that config only. */
  config: z.string(),
  stopped: z
    .object({ workload: replacementSchema.shape.workload.nullable(), message: z.string(), time: z.string() })
    .optional(),
  underWay: z.array(replacementSchema),
});

type StoredState = z.infer<typeof storedSchema>;

export interface StateName {
  readonly namespace: string;
  readonly name: string;
}

/** A run that cannot keep its state must not go on. */
export class StateError extends Error {}

function parse(text: unknown): StoredState | undefined {
  try {
    return storedSchema.parse(JSON.parse(String(text)));
  } catch {
    return undefined;
  }
}

function pathOf({ namespace, name }: StateName): string {
  return `/api/v1/namespaces/${namespace}/configmaps/${name}`;
}

export class RestartState {
  readonly underWay: Set<Replacement>;
  stopped: Stop | undefined;
  private writing = Promise.resolve();

  /** @param earlier what an earlier run with this config has left, if there was one */
  private constructor(
    private readonly client: ApiClient,
    private readonly location: StateName,
    private readonly digest: string,
    private resourceVersion: unknown,
    readonly earlier: StoredState | undefined,
  ) {
    this.underWay = new Set(earlier?.underWay);
    this.stopped = earlier?.stopped && { ...earlier.stopped, held: true };
  }

  /** @param force forgets what earlier runs have left */
  static async read(client: ApiClient, location: StateName, config: Config, force: boolean): Promise<RestartState> {
    // Not `config.digest`, which follows the order of keys: a run by hand and the chart's must know each other's stops.
    const digest = (hashJson(0, configContentOf(config)) >>> 0).toString(36);
    const subject = `the state in ConfigMap ${location.namespace}/${location.name}`;
    const object = await client.find<KubeObject>(pathOf(location)).catch((error: unknown) => {
      throw new StateError(`could not read ${subject}: ${messageOf(error)}`, { cause: error });
    });
    const text = force ? undefined : valueAt(object, ['data', KEY]);
    const stored = text === undefined ? undefined : parse(text);
    if (text !== undefined && !stored) throw new StateError(`${subject} is damaged; --force starts afresh`);
    const earlier = stored?.config === digest ? stored : undefined;
    return new RestartState(client, location, digest, object?.metadata?.resourceVersion, earlier);
  }

  /** Of two runs with one state, the first to write goes on, and the other gets a `StateError`. */
  save(): Promise<void> {
    this.writing = this.writing.then(() => this.write());
    return this.writing;
  }

  private async write(): Promise<void> {
    const { client, location, resourceVersion } = this;
    const stored: StoredState = { config: this.digest, stopped: this.stopped, underWay: [...this.underWay] };
    try {
      // An apply also creates, and unlike a POST, RBAC can limit it to one name.
      const { metadata } = await client.request<KubeObject>(pathOf(location), {
        method: 'PATCH',
        query: { fieldManager: 'patchbay-restart', force: true },
        headers: { 'content-type': 'application/apply-patch+yaml' },
        body: {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          metadata: { ...location, resourceVersion },
          data: { [KEY]: JSON.stringify(stored) },
        },
      });
      this.resourceVersion = metadata?.resourceVersion;
    } catch (error) {
      const cause = hasStatus(error, 409) ? 'another run has changed it' : messageOf(error);
      const subject = `the state to ConfigMap ${location.namespace}/${location.name}`;
      throw new StateError(`could not write ${subject}: ${cause}`, { cause: error });
    }
  }
}
