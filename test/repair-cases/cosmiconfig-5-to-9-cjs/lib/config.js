const cosmiconfig = require('cosmiconfig');

async function findConfig(folder) {
  const found = await cosmiconfig('tidy').search(folder);
  return found ? found.config : {};
}

module.exports = { findConfig };
