import { expect, test } from 'vitest';
import { changeDecoder, changeEncoder } from '../../src/library/list-messages.ts';

test('only the rows that changed cross between threads, and the others keep their identity in any order', () => {
  const [encode, decode] = [changeEncoder(), changeDecoder()];
  const first = decode(structuredClone(encode({ candidates: [{ name: 'a' }, { name: 'b' }, { name: 'c' }] })));
  const report = { complete: true, candidates: [{ name: 'c' }, { name: 'b', latest: '2.0.0' }, { name: 'a' }] };

  const change = structuredClone(encode(report));
  expect(change.candidates).toEqual([2, { name: 'b', latest: '2.0.0' }, 0]);
  const second = decode(change);
  expect(second).toEqual(report);
  expect(second.candidates[0]).toBe(first.candidates[2]);
});
