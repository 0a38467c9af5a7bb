const filesize = require('filesize');

function label(bytes) {
  return filesize(bytes);
}

function row(file) {
  return file.name + ' ' + filesize(file.size, { round: 1, spacer: '' });
}

function binaryLabels(sizes) {
  const binary = filesize.partial({ base: 2, standard: 'iec' });
  return sizes.map((size) => binary(size));
}

module.exports = { label, row, binaryLabels };
