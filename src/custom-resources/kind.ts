// What Patchbay has to know of one of its custom resources. Loading, registration, the chart, watches, status and every
// command work from this, and never from a kind's name.
import * as z from 'zod';
import { cached } from '../engine/cached.ts';
import type { Config, PlanExtension } from '../engine/config.ts';
import type { Expression } from '../engine/expression.ts';
import type { AnyHandle } from '../engine/handles.ts';
import type { Notice } from '../engine/notices.ts';
import type { ListRead } from '../engine/reader.ts';
import type { Step } from '../engine/step.ts';
import type { JsonRecord } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { dnsLabel, dnsSubdomain, type Report } from '../kube/schemas.ts';
import { listSome, printable, quote, shorten } from '../kube/text.ts';
import type { Shared } from '../steps/compile.ts';
import { API_VERSION } from '../steps/schema.ts';
import { examine, formatFinding, type Finding } from '../yaml/findings.ts';
import { expressionFindings, sizeFinding } from './limits.ts';

export const [GROUP, VERSION] = API_VERSION.split('/') as [string, string];

/** The `reason` and `message` of a `Ready` condition that is `False`. */
export interface NotReady {
  readonly reason: 'Invalid' | 'NoEffect' | 'Expired' | 'TooMany' | 'NoRoom' | 'Loading';
  readonly message: string;
}

export interface CustomKind<Settings = unknown, Compiled = unknown> extends PlanExtension<Settings> {
  readonly kind: string;
  readonly plural: string;
  readonly description: string;
  readonly spec: z.ZodType;
  /** For `kubectl get`: JSONPaths by heading. */
  readonly columns: Readonly<Record<string, string>>;
  /** What each of Kubernetes' default roles may do. */
  readonly accessByRole: Readonly<Record<string, 'read' | 'write'>>;
  /** The requests that Patchbay needs for its sake, besides those for its own objects. */
  readonly handles: readonly AnyHandle[];

  /** The key of the config that turns it on. */
  readonly configKey: string;
  readonly settingsSchema: z.ZodType;
  /** Reports what `settingsSchema` cannot see. Undefined if the settings do not pass that. */
  compileSettings(written: JsonRecord, shared: Shared, report: Report): Settings | undefined;
  /** What `check` warns of in the settings, and the expressions of their `match`. */
  checkSettings?(settings: Settings): { warnings: string[]; expressions: Expression[] };

  /** Reports what `spec` cannot see, and with settings what they forbid. The result counts only without any finding. */
  compile(object: KubeObject, report: Report, settings?: Settings): Compiled | undefined;
  /** The steps that an object holds, in the order of its `spec.steps`. */
  stepsOf?(compiled: Compiled): readonly Step[];
  /** The built-in mutators that those steps may use. */
  mutatorsOf?(settings: Settings): readonly string[];
  /** Why a valid object has no effect. One that names no namespace is assumed to be applied in the right one. */
  whyIdle(object: KubeObject, settings: Settings, config: Config, now: Date): NotReady | undefined;
  /** The message of a `Ready` condition that is `True`. */
  describeEffect(object: KubeObject): string;
  /** When an object's effect ends. */
  endOf?(object: KubeObject): Date | undefined;

  /** The one namespace whose objects have effect. Without it, each namespace has its own. */
  homeOf?(settings: Settings): string;
  /** Only the first so many objects of a namespace have effect, by name. */
  readonly maxPerNamespace?: number;
  /** No object has effect once the kind's watch has gone unconfirmed for this long. */
  readonly staleAfterSeconds?: number;
  /** What follows if the objects cannot be listed. It completes the warning "… may not be read, so". */
  readonly ifUnreadable: string;
}

export function apiResourceOf({ plural }: CustomKind): string {
  return `${plural}.${GROUP}`;
}

export function listOfKind(kind: CustomKind, namespace: string): ListRead {
  return { apiResource: apiResourceOf(kind), version: VERSION, namespace };
}

/** Undefined unless the config turns the kind on. */
export function settingsOf<Settings>(kind: CustomKind<Settings>, config: Config): Settings | undefined {
  return config.extensions.get(kind) as Settings | undefined;
}

export function withSettings<Settings>(config: Config, kind: CustomKind<Settings>, settings?: Settings): Config {
  const extensions = new Map(config.extensions);
  if (settings === undefined) extensions.delete(kind);
  else extensions.set(kind, settings);
  return { ...config, extensions };
}

const schemas = new WeakMap<CustomKind, z.ZodType>();

export function schemaOf(kind: CustomKind): z.ZodType {
  return cached(schemas, kind, () => {
    const metadata = z.looseObject({ name: dnsSubdomain, namespace: dnsLabel.optional() });
    const type = { apiVersion: z.literal(API_VERSION), kind: z.literal(kind.kind) };
    return z.strictObject({ ...type, metadata, spec: kind.spec, status: z.unknown().optional() });
  });
}

/** `loadCel()` comes first. An object that is past a limit is not compiled at all. */
export function compileObject<Settings, Compiled>(
  kind: CustomKind<Settings, Compiled>,
  object: KubeObject,
  settings?: Settings,
): { compiled?: Compiled; findings: Finding[] } {
  const tooLarge = sizeFinding(object.spec);
  const pastLimits = tooLarge ? [tooLarge] : expressionFindings(object.spec);
  if (pastLimits.length > 0) return { findings: pastLimits };
  const { findings } = examine(schemaOf(kind), object);
  const report: Report = (path, message) => findings.push({ path: ['spec', ...path], message });
  const compiled = kind.compile(object, report, settings);
  return findings.length > 0 ? { findings } : { compiled, findings };
}

/** One line of bounded length, for a denial, a warning or a status. */
export function describeFindings(findings: readonly Finding[]): string {
  return printable(listSome(findings.map((finding) => shorten(formatFinding(finding), 500))));
}

/** On an object from a reader that has not kept its `spec`: why not. */
export const SPEC_DROPPED = Symbol('spec dropped');

export interface CustomObject extends KubeObject {
  readonly [SPEC_DROPPED]?: string;
}

export class Ignored {
  constructor(readonly message: string) {}
}

/** An object's compiled form depends on no config, so it serves across reloads and rollouts. */
const compiledObjects = new WeakMap<CustomObject, unknown>();

/** Compiles on first use, since most namespaces make no pod for hours. */
export function compiledOnce<Compiled>(kind: CustomKind<unknown, Compiled>, object: CustomObject): Compiled | Ignored {
  return cached(compiledObjects, object, () => {
    const dropped = object[SPEC_DROPPED];
    const { compiled, findings = [] } = dropped === undefined ? compileObject(kind, { ...object }) : {};
    return compiled ?? new Ignored(dropped ?? describeFindings(findings));
  }) as Compiled | Ignored;
}

export function ignoredNotice({ kind }: CustomKind, { metadata }: KubeObject, { message }: Ignored): Notice {
  return { type: 'ignored-object', text: () => `${kind} ${quote(metadata?.name)} is ignored: ${message}` };
}

export function tooManyMessage({ kind, maxPerNamespace }: CustomKind): string {
  return `only the first ${maxPerNamespace} ${kind}s of a namespace apply, by name; join some, or delete some`;
}
