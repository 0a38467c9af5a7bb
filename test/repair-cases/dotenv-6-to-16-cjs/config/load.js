const path = require('path');
const dotenv = require('dotenv');
const dotenvExpand = require('dotenv-expand');

function loadDefaults() {
  return dotenv.load({ path: path.join(__dirname, 'defaults.env') }).parsed;
}

function expanded(text) {
  return dotenvExpand({ parsed: dotenv.parse(text) }).parsed;
}

function keysOf(text) {
  return Object.keys(dotenv.parse(text));
}

module.exports = { loadDefaults, expanded, keysOf };
