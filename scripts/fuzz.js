// Runs the property tests at length, with a new seed. Set FUZZ_SEED to repeat a run, and FUZZ_FACTOR for its length.
// Arguments choose test files, as they do for `npm test`.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

const { FUZZ_SEED = String(randomInt(2 ** 31)), FUZZ_FACTOR = '100' } = process.env;
console.log(`FUZZ_SEED=${FUZZ_SEED} FUZZ_FACTOR=${FUZZ_FACTOR}`);

const patterns =
  process.argv.length > 2 ? process.argv.slice(2) : ['test/unit/.*propert', 'test/e2e/(promises|.*propert)'];
const args = ['test', '--', '--testTimeout=3600000', ...patterns];
process.exitCode =
  spawnSync('npm', args, { stdio: 'inherit', env: { ...process.env, FUZZ_SEED, FUZZ_FACTOR } }).status ?? 1;
