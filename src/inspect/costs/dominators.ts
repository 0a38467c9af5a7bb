import { remembered } from '../../host/collections.ts';

/**
 * Builds the dominator tree, with the algorithm of Cooper, Harvey and Kennedy. A node dominates another if every path
 * from the root to that one passes through it.
 */
export function dominatorTree<T>(root: T, successorsOf: (node: T) => T[]): Map<T, T[]> {
  const order = postorder(root, successorsOf);
  const rank = new Map(order.map((node, index) => [node, index]));
  const predecessors = order.map((): number[] => []);
  order.forEach((node, index) => {
    for (const next of successorsOf(node)) predecessors[rank.get(next) as number]?.push(index);
  });

  const top = order.length - 1;
  const nearest = order.map((_, index) => (index === top ? top : -1));
  const meet = (first: number, second: number): number => {
    let [a, b] = [first, second];
    while (a !== b) [a, b] = a < b ? [nearest[a] as number, b] : [a, nearest[b] as number];
    return a;
  };
  for (let changed = true; changed;) {
    changed = false;
    for (let index = top - 1; index >= 0; index--) {
      const common = (predecessors[index] as number[]).filter((each) => nearest[each] !== -1).reduce(meet);
      changed ||= nearest[index] !== common;
      nearest[index] = common;
    }
  }

  const tree = new Map<T, T[]>();
  order
    .slice(0, top)
    .forEach((node, index) => remembered(tree, order[nearest[index] as number] as T, () => []).push(node));
  return tree;
}

/** It keeps its own stack, since a chain of packages can be long. */
function postorder<T>(root: T, successorsOf: (node: T) => T[]): T[] {
  const order: T[] = [];
  const seen = new Set([root]);
  const stack = [{ node: root, rest: successorsOf(root).values() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      order.push(top.node);
      stack.pop();
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push({ node: value, rest: successorsOf(value).values() });
    }
  }
  return order;
}
