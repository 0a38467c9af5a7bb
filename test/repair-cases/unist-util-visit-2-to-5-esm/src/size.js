export const blockCount = (tree) => tree.children.length;
