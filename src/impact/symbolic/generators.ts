import type { Machine } from './machine.ts';
import { iterator } from './models/arrays.ts';
import type { Frame } from './scope.ts';
import { UNKNOWN, type Value } from './values.ts';

/**
 * Follows a generator to its end at once, which suits one that only works on its arguments, such as a tokenizer. It
 * gives an iterator where every yield is certain.
 */
export function generate(m: Machine, run: (frame: Frame) => Value): Value {
  const items: Value[] = [];
  let more = true;
  let returned: Value;
  m.heap.probe(() => {
    const { depth } = m.heap;
    let isCertain = true;
    const onYield = (value: Value, isDelegated: boolean): void => {
      isCertain &&= !isDelegated && m.heap.depth === depth;
      items.push(value);
    };
    returned = run({ self: UNKNOWN, onYield });
    more = !isCertain || m.budget.isSpent;
  });
  return iterator(m, { items, more }, returned);
}
