const postcss = require('postcss');

function prefixesIn(css) {
  const found = new Set();
  postcss.parse(css).walkDecls((decl) => {
    const prefix = postcss.vendor.prefix(decl.prop);
    if (prefix) found.add(prefix);
  });
  return [...found];
}

function standardName(property) {
  return postcss.vendor.unprefixed(property);
}

function fontsIn(css) {
  const fonts = [];
  postcss.parse(css).walkDecls('font-family', (decl) => fonts.push(...postcss.list.comma(decl.value)));
  return fonts;
}

function hidden(selector) {
  return postcss.rule({ selector }).append({ prop: 'display', value: 'none' }).toString();
}

module.exports = { prefixesIn, standardName, fontsIn, hidden };
