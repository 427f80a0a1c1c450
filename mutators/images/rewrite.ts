// Moving images to other registries, in such a way that a moved image stays where it is.
import {
  isImageId,
  parseImageReference,
  withHubName,
  withLibrary,
  type Unreadable,
} from '../../src/kube/image-reference.ts';

export const ANY_REGISTRY = '*';

/** Both are prefixes in full, as `parseImagePrefix` gives them. `from` may also be `ANY_REGISTRY`. */
interface RewriteRule {
  readonly from: string;
  readonly to: string;
}

/** More than a name has segments, which is how often a rule that shortens it can apply. */
const MAX_MOVES = 200;

/** On whole path segments, so that `registry.example/shop` does not cover `registry.example/shopfront`. */
export function isUnder(name: string, prefix: string): boolean {
  return name.startsWith(prefix) && (name.length === prefix.length || name[prefix.length] === '/');
}

/** The rules with one name for Docker Hub. Of those that then have the same `from`, the one written for `docker.io` stays. */
export function withOneHubName(rules: readonly RewriteRule[]): RewriteRule[] {
  const isShadowed = ({ from }: RewriteRule): boolean =>
    from !== withHubName(from) && rules.some((other) => other.from === withHubName(from));
  return rules
    .filter((rule) => !isShadowed(rule))
    .map(({ from, to }) => ({ from: withHubName(from), to: withHubName(to) }));
}

/** A rule whose `to` lies inside its own `from` leaves alone what is there already. */
function hasArrived(name: string, { from, to }: RewriteRule): boolean {
  return isUnder(to, from) && isUnder(name, to);
}

function move(name: string, rules: readonly RewriteRule[]): string {
  let longest: RewriteRule | undefined;
  for (const rule of rules) {
    if (isUnder(name, rule.from) && rule.from.length > (longest?.from.length ?? 0)) longest = rule;
  }
  if (longest) return hasArrived(name, longest) ? name : longest.to + name.slice(longest.from.length);
  const fallback = rules.find(({ from }) => from === ANY_REGISTRY);
  if (!fallback || rules.some(({ to }) => isUnder(name, to) || name === withLibrary(to))) return name;
  return fallback.to + name.slice(name.indexOf('/'));
}

/** Follows the rules until none applies. An image that none applies to, or that cannot be read, keeps its spelling. */
export function rewriteImage(text: string, rules: readonly RewriteRule[]): string | Unreadable {
  const image = parseImageReference(text);
  if ('problem' in image || isImageId(text)) return text;
  let { name } = image;
  for (let moves = 0; moves < MAX_MOVES; moves++) {
    const next = move(name, rules);
    // A registry alone would be read as an official image on Docker Hub.
    if (!next.includes('/')) return { problem: 'nothing would be left of its path' };
    const moved = next === name ? { name } : parseImageReference(next);
    if ('problem' in moved) return moved;
    if (moved.name === name) return name === image.name ? text : name + image.version;
    name = moved.name;
  }
  return { problem: 'the rules keep moving it' };
}

function feeds(rule: RewriteRule, next: RewriteRule): boolean {
  if (rule === next || rule.from === rule.to) return false;
  return [rule.to, withLibrary(rule.to)].some(
    (to) => !hasArrived(to, next) && (isUnder(to, next.from) || isUnder(next.from, to)),
  );
}

/** Rules of which each can take the result of the one before, and the first that of the last. */
export function findCycle(rules: readonly RewriteRule[]): RewriteRule[] | undefined {
  const cleared = new Set<RewriteRule>();
  const follow = (rule: RewriteRule, path: RewriteRule[]): RewriteRule[] | undefined => {
    if (cleared.has(rule)) return undefined;
    if (path.includes(rule)) return path.slice(path.indexOf(rule));
    for (const next of rules) {
      const cycle = feeds(rule, next) && follow(next, [...path, rule]);
      if (cycle) return cycle;
    }
    cleared.add(rule);
    return undefined;
  };
  for (const rule of rules) {
    const cycle = follow(rule, []);
    if (cycle) return cycle;
  }
  return undefined;
}
