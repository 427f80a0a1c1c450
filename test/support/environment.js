// Jest's Node environment, with two additions that save time.
import { runInContext, runInNewContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Fake timers replace these globals, which a constant would hide. */
const REPLACED = ['Date', 'Intl'];
const BUILT_INS = runInNewContext('Object.getOwnPropertyNames(globalThis)').filter(
  (name) => /^[A-Z]/.test(name) && !['Infinity', 'NaN', ...REPLACED].includes(name),
);

/** This module is loaded once in each worker, so the list lasts from one test file to the next. */
const idleControlPlanes = [];

export default class Environment extends TestEnvironment {
  constructor(...args) {
    super(...args);
    // In a vm context, each read of a global such as `Object` is a call into C++. Constants of the same names are read
    // directly, which halves the time of the tests that run the engine in their own process.
    runInContext(`const { ${BUILT_INS.join(', ')} } = globalThis;`, this.context);
    this.global.idleControlPlanes = idleControlPlanes;
  }
}
