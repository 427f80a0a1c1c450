import { availableParallelism } from 'node:os';

const project = (name, settings) => ({
  displayName: name,
  testMatch: [`<rootDir>/test/${name}/**/*.test.ts`],
  testEnvironment: '<rootDir>/test/support/environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2022', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } },
    ],
  },
  modulePathIgnorePatterns: ['<rootDir>/dist/types'],
  setupFiles: ['<rootDir>/test/support/no-ambient-cluster.ts'],
  ...settings,
});

export default {
  testTimeout: 180_000,
  // End-to-end tests mostly wait, so two files at once suit two cores; each more is another API server in memory.
  // The cluster's tests install one release and drain a node, so they take turns.
  maxWorkers: process.env.PATCHBAY_CLUSTER_KUBECONFIG ? 1 : Math.min(Math.max(availableParallelism() - 1, 2), 4),
  projects: [
    project('unit'),
    project('e2e', { globalSetup: '<rootDir>/test/support/find-binaries.js' }),
    project('compat', {
      globalSetup: '<rootDir>/test/support/find-binaries.js',
      testPathIgnorePatterns: ['<rootDir>/test/compat/stored'],
    }),
    // It installs the chart and drains a node, so it exists only for a cluster that is named for the purpose.
    ...(process.env.PATCHBAY_CLUSTER_KUBECONFIG ? [project('cluster')] : []),
  ],
};
