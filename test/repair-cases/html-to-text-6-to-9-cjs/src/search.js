const { fromString } = require('html-to-text');

function words(html) {
  return fromString(html).toLowerCase().split(/\s+/);
}

module.exports = { words };
