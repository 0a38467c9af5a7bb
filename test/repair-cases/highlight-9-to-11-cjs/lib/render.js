const hljs = require('highlight.js');

exports.knows = (language) => Boolean(hljs.getLanguage(language));
exports.render = (language, code) => hljs.highlight(language, code).value;
exports.tidy = (html) => hljs.fixMarkup(html);
