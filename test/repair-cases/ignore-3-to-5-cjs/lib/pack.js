const ignore = require('ignore');

const rules = ignore().add(['*.log', 'tmp/', '!keep.log']);

function isSkipped(folder, name) {
  return rules.ignores(`./${folder}/${name}`);
}

function fromFind(output) {
  return rules.filter(output.trim().split('\n'));
}

function sources(names) {
  return names.filter(ignore().add('*.test.js').createFilter());
}

module.exports = { isSkipped, fromFind, sources };
