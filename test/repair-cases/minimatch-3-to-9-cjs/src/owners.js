const minimatch = require('minimatch');

function ownerOf(file, rules) {
  return rules.find((rule) => minimatch(file, rule.pattern, { dot: true }))?.owner;
}

function testsAmong(files) {
  return files.filter(minimatch.filter('*.test.js', { matchBase: true }));
}

function compileRule(pattern) {
  return new minimatch.Minimatch(pattern);
}

module.exports = { ownerOf, testsAmong, compileRule };
