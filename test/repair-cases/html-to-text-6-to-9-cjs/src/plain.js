const htmlToText = require('html-to-text');

function body(html) {
  return htmlToText.fromString(html, { wordwrap: 20 });
}

function preview(html) {
  return htmlToText.htmlToText(html, { wordwrap: false }).slice(0, 12);
}

module.exports = { body, preview };
