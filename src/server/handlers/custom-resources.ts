// The answer to one of Patchbay's custom resources that is being applied.
import { customKindOf, reviewObject } from '../../custom-resources/index.ts';
import type { CustomKind } from '../../custom-resources/kind.ts';
import { loadCel } from '../../engine/expression.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { requestFields } from '../../telemetry/log.ts';
import type { Call, Handler, HandlerContext } from '../handler.ts';
import type { AdmissionResponse } from '../response.ts';

/** During a rollout, what any of the configs takes is not refused. */
function reviewWithActiveConfigs(
  kind: CustomKind,
  object: KubeObject,
  { config, otherConfigs }: Call,
): AdmissionResponse {
  const own = reviewObject(kind, object, config);
  if (own.allowed) return own;
  return otherConfigs?.active.map((other) => reviewObject(kind, object, other)).find(({ allowed }) => allowed) ?? own;
}

export function customResources({ path, log, metrics }: HandlerContext): Handler {
  const reviews = metrics.counter(
    'patchbay_custom_resource_reviews_total',
    'Custom resources that were judged on apply.',
    { kind: [], result: [] },
  );
  return async (call) => {
    const { request } = call;
    const { object } = request;
    const kind = object && customKindOf(object);
    if (!kind) return { response: { allowed: true, notices: [] }, record: () => undefined };
    await loadCel();
    const response = await call.compute(() => reviewWithActiveConfigs(kind, object, call));
    return {
      response,
      record(milliseconds) {
        const outcome = { kind: kind.kind, result: response.allowed ? 'allowed' : 'denied' };
        reviews.inc(outcome);
        log.info({ ...requestFields(path, call, milliseconds), ...outcome }, 'review');
      },
    };
  };
}
