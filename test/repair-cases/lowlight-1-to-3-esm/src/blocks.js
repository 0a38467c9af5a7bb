import low from 'lowlight';

export function classesOf(language, code) {
  const nodes = low.highlight(language, code).value;
  return nodes.filter((node) => node.type === 'element').map((node) => node.properties.className[0]);
}
