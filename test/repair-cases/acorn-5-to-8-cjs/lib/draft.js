const loose = require('acorn/dist/acorn_loose');

module.exports.statementsOfDraft = function (code) {
  return loose.parse_dammit(code, { ecmaVersion: 2018 }).body.map((node) => node.type);
};
