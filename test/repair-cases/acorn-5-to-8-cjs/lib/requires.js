const acorn = require('acorn');
const walk = require('acorn/dist/walk');

module.exports.findRequires = function (code) {
  const found = [];
  walk.simple(acorn.parse(code, { ecmaVersion: 2018 }), {
    CallExpression(node) {
      if (node.callee.name === 'require') found.push(node.arguments[0].value);
    },
  });
  return found;
};
