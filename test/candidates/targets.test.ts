import fc from 'fast-check';
import semver from 'semver';
import { expect, test } from 'vitest';
import { Offer } from '../../src/candidates/targets.ts';

const digit = fc.integer({ min: 0, max: 3 });
const version = fc
  .tuple(digit, digit, digit, fc.constantFrom('', '', '-beta.1', '-rc.0'))
  .map(([major, minor, patch, prerelease]) => `${major}.${minor}.${patch}${prerelease}`);
const comparator = fc.oneof(
  fc.tuple(fc.constantFrom('', '^', '~', '<', '<=', '>', '>='), version).map((parts) => parts.join('')),
  fc.constantFrom('*', '1.x', '2', '1.0.0 - 2.1'),
);
const some = (part, separator) => fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => parts.join(separator));
const range = some(some(comparator, ' '), ' || ').filter((text) => semver.validRange(text) !== null);

test('wanted is what semver finds by testing every version', () => {
  const property = fc.property(fc.uniqueArray(version, { size: 'medium' }), range, (versions, text) => {
    const releases = semver.sort(versions).map((each) => ({ version: each }));
    const offer = new Offer('lamp', { tags: {}, releases }, null, null);
    expect(offer.wanted([{ range: text, isTag: false }])).toBe(semver.maxSatisfying(versions, text, { loose: true }));
  });
  fc.assert(property, { seed: 8, numRuns: 400 });
});
