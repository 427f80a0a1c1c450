import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { loadConfig } from '../../../src/config/load.ts';
import { patchOf } from '../../../src/engine/verdict.ts';
import { Refusal } from '../../../src/server/limits.ts';
import { encodeResponse } from '../../../src/server/response.ts';
import { estimateMemory, parseReview } from '../../../src/server/review.ts';
import { verdictOf } from '../../support/calls.ts';
import { ROOT } from '../../support/processes.ts';
import { holds } from '../../support/property.ts';

const folder = join(ROOT, 'test/fixtures/reviews');
const captured = fc.constantFrom(...readdirSync(folder).map((file) => readFileSync(join(folder, file))));
const config = await loadConfig(join(ROOT, 'examples/quickstart.yaml'));

async function expectAnswerOrRefusal(body) {
  let review;
  try {
    review = parseReview(body, estimateMemory(body));
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    expect(error.code).toBe(400);
    expect(error.message).toMatch(/^[ -~]{1,200}$/);
    return;
  }
  for (const phase of ['mutate', 'validate', 'audit']) {
    const verdict = verdictOf(config, review.request, phase);
    const { response } = JSON.parse(encodeResponse(review, { ...verdict, patch: patchOf(verdict) }));
    expect(response).toMatchObject({ uid: review.request.uid, allowed: phase === 'audit' || expect.any(Boolean) });
  }
}

function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) =>
    key === 'managedFields' ? [[value, key]] : [[value, key], ...slotsOf(value[key])],
  );
}

test('any bytes and any JSON get a refusal', () =>
  holds(
    fc.asyncProperty(
      fc.oneof(
        fc.uint8Array(),
        fc.json().map((text) => Buffer.from(text)),
      ),
      expectAnswerOrRefusal,
    ),
  ));

test('a real review with damaged bytes gets an answer or a refusal', () =>
  holds(
    fc.asyncProperty(captured, fc.nat(), fc.nat(20), fc.uint8Array({ maxLength: 4 }), (review, place, cut, bytes) => {
      const at = place % review.length;
      return expectAnswerOrRefusal(Buffer.concat([review.subarray(0, at), bytes, review.subarray(at + cut)]));
    }),
  ));

test('a real review with any values in any fields gets an answer or a refusal', () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, null, [null], { toString: 1 }, '__proto__'),
  );
  return holds(
    fc.asyncProperty(captured, fc.array(fc.tuple(fc.nat(), value), { minLength: 1, maxLength: 3 }), (text, edits) => {
      const review = JSON.parse(text);
      const slots = slotsOf(review);
      for (const [place, replacement] of edits) {
        const [parent, key] = slots[place % slots.length];
        parent[key] = replacement;
      }
      return expectAnswerOrRefusal(Buffer.from(JSON.stringify(review)));
    }),
    1000,
  );
});

test('brackets, quotes and backslashes inside a string cost what letters do', () =>
  holds(
    fc.property(fc.string({ unit: fc.constantFrom(...'[]{},:"\\é'), maxLength: 2000, size: 'max' }), (text) => {
      const overhead = (string) => {
        const body = Buffer.from(JSON.stringify({ [string]: [string, {}] }));
        return estimateMemory(body) - body.length;
      };
      expect(overhead(text)).toBe(overhead('plain'));
    }),
  ));
