import remark from 'remark';

export function outline(markdown) {
  const tree = remark().parse(markdown);
  return tree.children.filter((node) => node.type === 'heading').map((node) => node.children[0].value);
}
