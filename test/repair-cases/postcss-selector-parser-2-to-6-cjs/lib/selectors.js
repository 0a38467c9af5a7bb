const parser = require('postcss-selector-parser');

function prefixClasses(selector, prefix) {
  const transform = (root) => {
    root.walkClasses((node) => {
      node.value = prefix + node.value;
    });
  };
  return parser(transform).process(selector).result.trim();
}

function parts(selector) {
  return parser().process(selector, { lossless: false }).result.split(',');
}

function classSelector(name) {
  return String(parser.className({ value: name }));
}

module.exports = { prefixClasses, parts, classSelector };
