'use strict';

module.exports = async function outline(text) {
  const { marked } = await import('marked');
  return marked
    .lexer(text)
    .filter((token) => token.type === 'heading')
    .map((token) => ({ depth: token.depth, text: token.text }));
};
