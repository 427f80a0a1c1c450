import type { Path } from './json.ts';

export interface Pointer {
  readonly text: string;
  readonly segments: readonly string[];
}

export function parsePointer(text: string): Pointer {
  const segments = text.split('/').slice(1);
  return { text, segments: segments.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~')) };
}

export function formatPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
