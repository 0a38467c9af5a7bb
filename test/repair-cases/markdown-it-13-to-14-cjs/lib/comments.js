const MarkdownIt = require('markdown-it');
const emoji = require('markdown-it-emoji');

exports.renderComment = (text) => new MarkdownIt().use(emoji).render(text);
exports.renderTitle = (text) => new MarkdownIt().renderInline(text);
