const yargs = require('yargs/yargs');
const { hideBin } = require('yargs/helpers');

exports.steps = (argv) => yargs(hideBin(argv)).number('steps').parse().steps;
