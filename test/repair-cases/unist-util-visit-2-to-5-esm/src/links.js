import visit from 'unist-util-visit';

export function linkTargets(tree) {
  const urls = [];
  visit(tree, 'link', (node) => {
    urls.push(node.url);
  });
  return urls;
}
