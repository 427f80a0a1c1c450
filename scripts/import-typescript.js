import { join } from 'node:path';
import { build } from 'esbuild';

/** Imports a TypeScript file by its path in the repository, which Node 20 cannot do by itself. */
export async function importTypeScript(name) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, '..', name)],
    bundle: true,
    format: 'esm',
    platform: 'node',
    // The tests' helpers find the repository from their own place.
    define: { 'import.meta.url': JSON.stringify(import.meta.resolve('../test/support/processes.ts')) },
    write: false,
    // CommonJS dependencies require Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule;' },
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
