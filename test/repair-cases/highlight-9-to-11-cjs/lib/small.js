const hljs = require('highlight.js/lib/highlight');

hljs.registerLanguage('json', require('highlight.js/lib/languages/json'));

exports.languages = () => hljs.listLanguages();
