const Parser = require('htmlparser2/lib/Parser');

exports.links = (html) => {
  const found = [];
  new Parser({ onopentag: (name, { href }) => name === 'a' && found.push(href) }).end(html);
  return found;
};
