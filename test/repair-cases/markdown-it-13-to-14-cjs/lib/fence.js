const { escapeHtml } = require('markdown-it/lib/common/utils');

exports.plainFence = (code) => `<pre>${escapeHtml(code)}</pre>`;
