const Token = require('markdown-it/lib/token');

exports.anchor = (id) => {
  const token = new Token('link_open', 'a', 1);
  token.attrSet('href', `#${id}`);
  return token;
};
