// An ESLint rule. The published ones pass over `import type`, and a cycle of types tangles files just as much.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

const importsByFile = new Map();

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const specifiers = existsSync(file) ? ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles : [];
    const own = specifiers.map(({ fileName }) => fileName).filter((name) => /^\..*\.ts$/.test(name));
    importsByFile.set(
      file,
      own.map((name) => resolve(dirname(file), name)),
    );
  }
  return importsByFile.get(file);
}

/** The files from `start` to `end`, if imports lead there. */
function wayBetween(start, end, seen) {
  if (start === end) return [end];
  if (seen.has(start)) return undefined;
  seen.add(start);
  for (const next of importsOf(start)) {
    const way = wayBetween(next, end, seen);
    if (way) return [start, ...way];
  }
  return undefined;
}

export default {
  meta: { type: 'problem', schema: [], messages: { cycle: 'Import cycle: {{ way }}.' } },
  create({ filename, cwd, report }) {
    const seen = new Set();
    const check = ({ source }) => {
      if (!source?.value?.startsWith?.('.')) return;
      const way = wayBetween(resolve(dirname(filename), source.value), filename, seen);
      if (way)
        report({ node: source, messageId: 'cycle', data: { way: way.map((file) => relative(cwd, file)).join(' → ') } });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
