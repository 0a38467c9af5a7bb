const prettyFormat = require('pretty-format');

function mismatch(expected, actual) {
  const [wanted, got] = [expected, actual].map((value) => prettyFormat(value, { min: true }));
  return 'Expected ' + wanted + ' but got ' + got;
}

function snapshot(value) {
  return prettyFormat(value, {
    indent: 4,
    printFunctionName: false,
  });
}

function isImmutable(value) {
  return Boolean(prettyFormat.plugins.Immutable.test(value));
}

module.exports = { mismatch, snapshot, isImmutable };
