const Showdown = require('showdown');

function comment(text) {
  const converter = new Showdown.converter();
  return converter.makeHtml(text);
}

function branded(text) {
  const brand = () => [{ type: 'lang', regex: 'ACME', replace: 'Acme Ltd' }];
  return new Showdown.converter({ extensions: [brand] }).makeHtml(text);
}

const hasExtension = (name) => name in Showdown.extensions;

module.exports = { comment, branded, hasExtension };
