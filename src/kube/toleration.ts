import type { PodSpec } from './objects.ts';

export type Toleration = NonNullable<PodSpec['tolerations']>[number];

export const NOT_READY = 'node.kubernetes.io/not-ready';
export const UNREACHABLE = 'node.kubernetes.io/unreachable';
/** For how long DefaultTolerationSeconds lets every pod tolerate those two taints. */
export const DEFAULT_TOLERATION_SECONDS = 300;

export function noExecuteToleration(key: string, tolerationSeconds: number): Toleration {
  return { key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds };
}

/** DefaultTolerationSeconds' own test of whether a pod has made its choice for this taint. */
export function matchesNoExecute(key: string, entry: Toleration): boolean {
  return (!entry.key || entry.key === key) && (!entry.effect || entry.effect === 'NoExecute');
}

/** Unset means for ever. A JSON number is not exact past 2^53, so longer times count as that: 285 million years. */
export function secondsOf({ tolerationSeconds }: Toleration): number {
  return tolerationSeconds == null ? Infinity : Math.min(Number(tolerationSeconds), Number.MAX_SAFE_INTEGER);
}

/** `Gt` and `Lt` compare a taint's value with the toleration's as whole numbers. */
export function isComparison({ operator }: Pick<Toleration, 'operator'>): boolean {
  return operator === 'Gt' || operator === 'Lt';
}

/** Kubernetes takes one spelling of each 64-bit integer. */
export function parseInt64(value = ''): bigint | undefined {
  const integer = /^(0|-?[1-9]\d{0,18})$/.test(value) ? BigInt(value) : undefined;
  return integer !== undefined && BigInt.asIntN(64, integer) === integer ? integer : undefined;
}

function coversValues(wide: Toleration, narrow: Toleration): boolean {
  const [wideOperator, narrowOperator] = [wide.operator || 'Equal', narrow.operator || 'Equal'];
  if (wideOperator === narrowOperator && (wide.value ?? '') === (narrow.value ?? '')) return true;
  if (!isComparison(wide) || (narrowOperator !== 'Equal' && narrowOperator !== wideOperator)) return false;
  const [bound, value] = [parseInt64(wide.value), parseInt64(narrow.value)];
  return bound !== undefined && value !== undefined && (wideOperator === 'Gt' ? value > bound : value < bound);
}

/** Whether `wide` tolerates every taint that `narrow` does, for at least as long. */
export function coversToleration(wide: Toleration, narrow: Toleration): boolean {
  const anyValue = wide.operator === 'Exists';
  return (
    (wide.key ? wide.key === narrow.key : anyValue) &&
    (anyValue || coversValues(wide, narrow)) &&
    (!wide.effect ||
      (wide.effect === narrow.effect && (wide.effect !== 'NoExecute' || secondsOf(wide) >= secondsOf(narrow))))
  );
}
