// Patchbay's custom resources, and what holds for the objects of any of them.
import type { Config } from '../engine/config.ts';
import type { Notice } from '../engine/notices.ts';
import type { Verdict } from '../engine/verdict.ts';
import type { KubeObject } from '../kube/objects.ts';
import { printable } from '../kube/text.ts';
import { API_VERSION } from '../steps/schema.ts';
import type { Finding } from '../yaml/findings.ts';
import { compileObject, describeFindings, settingsOf, type CustomKind, type NotReady } from './kind.ts';
import { namespaceConfig } from './namespace-config/index.ts';
import { stepException } from './step-exception/index.ts';

export const CUSTOM_KINDS: readonly CustomKind[] = [namespaceConfig, stepException];

const BAD_REQUEST = 400;

/** The kinds that the config turns on. */
export function customKindsOf(config: Config): CustomKind[] {
  return CUSTOM_KINDS.filter((kind) => config.extensions.has(kind));
}

export function customKindOf({ apiVersion, kind }: KubeObject): CustomKind | undefined {
  return apiVersion === API_VERSION ? CUSTOM_KINDS.find((custom) => custom.kind === kind) : undefined;
}

/** What `check` says of an object, and why it is refused on apply. Without a config, only the kind's own rules hold. */
export function findingsOf(kind: CustomKind, object: KubeObject, config?: Config): Finding[] {
  return compileObject(kind, object, config && settingsOf(kind, config)).findings;
}

/** Why a valid object has no effect. That is worth a warning, but no refusal: the config may be about to change. */
export function whyIdle(kind: CustomKind, object: KubeObject, config: Config, now = new Date()): NotReady | undefined {
  const settings = settingsOf(kind, config);
  if (settings !== undefined) return kind.whyIdle(object, settings, config, now);
  return { reason: 'NoEffect', message: `the config has no ${kind.configKey}, so ${kind.kind}s are ignored` };
}

export function idleNotices(kind: CustomKind, object: KubeObject, config: Config, now?: Date): Notice[] {
  const idle = whyIdle(kind, object, config, now);
  return idle ? [{ type: 'no-effect', text: () => printable(`this ${kind.kind} has no effect: ${idle.message}`) }] : [];
}

/** What the author of an object hears on apply, from the webhook and from `preview` alike. */
export function reviewObject(
  kind: CustomKind,
  object: KubeObject,
  config: Config,
  now?: Date,
): Pick<Verdict, 'allowed' | 'code' | 'message' | 'notices'> {
  const findings = findingsOf(kind, object, config);
  if (findings.length === 0) return { allowed: true, notices: idleNotices(kind, object, config, now) };
  return { allowed: false, code: BAD_REQUEST, message: describeFindings(findings), notices: [] };
}
