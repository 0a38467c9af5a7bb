import csstree from 'css-tree';

export function classNames(css) {
  return csstree.findAll(csstree.parse(css), (node) => node.type === 'ClassSelector').map((node) => node.name);
}
