import type { Machine } from './machine.ts';
import { type Elements, define } from './properties.ts';
import type { Frame } from './scope.ts';
import { type Model, UNKNOWN, type Value } from './values.ts';

export function iterator(m: Machine, { items, more }: Elements, returned?: Value): Value {
  if (more) return UNKNOWN;
  const list = m.array(items);
  const position = { content: 0 as Value, born: list.born };
  const next: Model = () => {
    const index = position.content;
    if (typeof index !== 'number') return UNKNOWN;
    m.heap.write(position, index + 1);
    return m.realm.record({ value: index === items.length ? returned : items[index], done: index >= items.length });
  };
  define(m, list, 'next', m.realm.modelled(next), true);
  return list;
}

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
