import { listSome } from './text.ts';

function editDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let i = 0; i < left.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < right.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (left[i] === right[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[right.length]!;
}

/** The remedy for a word that is not among the known ones: the nearest of them, or else the list. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return 'remove it';
  const typed = word.slice(0, 100).toLowerCase();
  const [nearest] = known
    .map((candidate) => ({ candidate, distance: editDistance(typed, candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return nearest && nearest.distance <= Math.max(2, typed.length / 3) && nearest.distance < typed.length
    ? `did you mean "${nearest.candidate}"?`
    : `use one of ${listSome(known, 20)}`;
}
