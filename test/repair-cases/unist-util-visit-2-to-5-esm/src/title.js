import visit from 'unist-util-visit';

export function firstDepth(tree) {
  let depth;
  visit(tree, 'heading', (node) => {
    depth = node.depth;
    return visit.EXIT;
  });
  return depth;
}
