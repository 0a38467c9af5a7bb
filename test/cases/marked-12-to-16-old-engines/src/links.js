'use strict';

/** @param {import('marked').Token[]} tokens */
exports.definitions = function (tokens) {
  const marked = tokens.filter((token) => token.type === 'link');
  return marked.map((token) => token.href);
};

exports.words = function (text) {
  const Lexer = require('marked').Lexer;
  return Lexer.lexInline(text).length;
};
