import { posix } from 'node:path';
import fc from 'fast-check';
import { directoryOf } from '../../../mutators/shared/mounts.ts';
import { holds } from '../../support/property.ts';

test("a mount's directory is the one that Node's own normalization gives", () =>
  holds(
    fc.property(fc.string({ unit: fc.constantFrom('a', '.', '..', '/'), maxLength: 12 }), (path) => {
      expect(directoryOf(path)).toBe(posix.normalize(`/${path}/`));
    }),
  ));
