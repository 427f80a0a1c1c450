import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Imports point one way: a folder may import only from rows below its own.
const layers = [
  ['cli'],
  ['testing'],
  ['preview', 'scan', 'import'],
  ['server'],
  ['cluster'],
  ['telemetry', 'registration', 'simulate'],
  ['config'],
  ['mutators'],
  ['engine'],
  ['cel', 'yaml'],
  ['kube'],
];
const withoutIo = ['registration', 'mutators', 'engine', 'cel', 'kube'];

const io = {
  regex: '^((node:)?(fs|net|tls|https?|http2|dns|child_process)(/|$)|express$|pino$|@kubernetes/client-node)',
  allowTypeImports: true,
  message: 'This layer does no I/O.',
};

const importDirection = layers.flatMap((row, index) =>
  row.map((folder) => {
    const above = layers
      .slice(0, index + 1)
      .flat()
      .filter((other) => other !== folder);
    const upward = {
      regex: `^(\\.\\./)+(src/)?(${[...above.map((other) => `${other}/`), 'index\\.ts$'].join('|')})`,
      message: `Imports point one way: ${layers.map((names) => names.join(', ')).join(' → ')}.`,
    };
    return {
      files: [folder === 'mutators' ? 'mutators/**' : `src/${folder}/**`],
      rules: {
        'no-restricted-imports': ['error', { patterns: withoutIo.includes(folder) ? [upward, io] : [upward] }],
      },
    };
  }),
);

export default defineConfig(
  { ignores: ['**/dist', 'coverage', 'test/fixtures', 'test/compat/stored'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  { files: ['test/**'], languageOptions: { globals: globals.jest } },
  {
    files: ['src/**/*.ts', 'mutators/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  importDirection,
);
