// The AdmissionReview that the API server gets back.
import { warningLines, type Notice } from '../engine/notices.ts';
import { FORBIDDEN } from '../engine/outcome.ts';
import type { Verdict } from '../engine/verdict.ts';
import type { PatchOperation } from '../kube/json-patch.ts';
import { own } from '../kube/json.ts';
import { shorten } from '../kube/text.ts';
import { STATUS_REASONS } from './limits.ts';
import type { Review } from './review.ts';

// Past this many characters in all, the API server cuts every warning short and drops the rest without a word.
const MAX_WARNINGS_LENGTH = 4096;
const SHORT_WARNING_LENGTH = 256;
const ROOM_FOR_COUNT = 64;

/** The `response` of an AdmissionReview, before it is encoded. */
export interface AdmissionResponse extends Pick<Verdict, 'allowed' | 'code' | 'message' | 'notices'> {
  readonly patch?: readonly PatchOperation[];
  readonly auditAnnotations?: Record<string, string>;
}

function boundedWarnings(notices: readonly Notice[]): string[] {
  const all = warningLines(notices);
  if (all.reduce((total, warning) => total + warning.length, 0) <= MAX_WARNINGS_LENGTH) return all;
  const kept: string[] = [];
  let room = MAX_WARNINGS_LENGTH - ROOM_FOR_COUNT;
  // What is left out must not turn an audit into an all-clear.
  for (const warning of warningLines([...notices.filter(({ type }) => type === 'would-deny'), ...notices])) {
    const short = shorten(warning, SHORT_WARNING_LENGTH);
    room -= short.length;
    if (room < 0) return [...kept, `patchbay: and ${all.length - kept.length} more; patchbay preview shows all`];
    kept.push(short);
  }
  return kept;
}

/** JSON, in the version that was asked. */
export function encodeResponse({ apiVersion, request }: Review, response: AdmissionResponse): string {
  const { allowed, code = FORBIDDEN, message, patch = [], notices, auditAnnotations } = response;
  const patched = patch.length > 0;
  return JSON.stringify({
    apiVersion,
    kind: 'AdmissionReview',
    response: {
      uid: request.uid,
      allowed,
      status: allowed ? undefined : { code, reason: own(STATUS_REASONS, String(code)), message },
      patchType: patched ? 'JSONPatch' : undefined,
      patch: patched ? Buffer.from(JSON.stringify(patch)).toString('base64') : undefined,
      warnings: notices.length > 0 ? boundedWarnings(notices) : undefined,
      auditAnnotations,
    },
  });
}
