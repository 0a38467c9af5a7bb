const cosmiconfig = require('cosmiconfig');

function readConfig(file) {
  const explorer = cosmiconfig('tidy');
  return explorer.loadSync(file).config;
}

function parseInline(text) {
  return cosmiconfig.loadYaml('inline', text);
}

module.exports = { readConfig, parseInline };
