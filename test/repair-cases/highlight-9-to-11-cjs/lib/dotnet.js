const csharp = require('highlight.js/lib/languages/cs');

exports.addTo = (hljs) => hljs.registerLanguage('cs', csharp);
