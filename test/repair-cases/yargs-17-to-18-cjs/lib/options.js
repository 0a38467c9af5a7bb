const yargs = require('yargs');

function deployOptions(args) {
  const { stage, force } = yargs
    .option('stage', { type: 'string', default: 'dev' })
    .option('force', { type: 'boolean' })
    .parse(args);
  return { stage, force };
}

function helpWidth() {
  return Math.min(100, yargs.terminalWidth() || 80);
}

module.exports = { deployOptions, helpWidth };
