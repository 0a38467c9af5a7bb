const tar = require('tar');

const bundle = (files) => tar.c({ cwd: 'assets', sync: true }, files).read();

exports.bundleSize = (files) => bundle(files).length;

exports.entriesOf = (files) =>
  new Promise((resolve, reject) => {
    const names = [];
    const parser = new tar.Parse();
    parser.on('entry', (entry) => {
      names.push(entry.path);
      entry.resume();
    });
    parser.on('error', reject);
    parser.on('end', () => resolve(names));
    parser.end(bundle(files));
  });
