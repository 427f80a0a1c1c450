/** `*` stands for any run of characters. Not a regular expression, so no name can make it backtrack. */
export function matchesGlob(glob: string, text: string): boolean {
  let star = glob.indexOf('*');
  if (star < 0) return glob === text;
  if (!text.startsWith(glob.slice(0, star))) return false;
  let position = star;
  for (let next = glob.indexOf('*', star + 1); next >= 0; star = next, next = glob.indexOf('*', star + 1)) {
    position = text.indexOf(glob.slice(star + 1, next), position);
    if (position < 0) return false;
    position += next - star - 1;
  }
  const tail = glob.slice(star + 1);
  return text.length - tail.length >= position && text.endsWith(tail);
}

export function matchesAnyGlob(globs: readonly string[], text: string): boolean {
  for (const glob of globs) if (matchesGlob(glob, text)) return true;
  return false;
}
