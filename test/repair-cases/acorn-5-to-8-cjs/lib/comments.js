const acorn = require('acorn');

module.exports.commentsOf = function (code) {
  const comments = [];
  acorn.parse(code, { ecmaVersion: 2018, locations: true, onComment: comments });
  return comments.map((comment) => comment.loc.start.line + ':' + comment.value.trim());
};
