const parse = require('csv-parse/lib/sync');

exports.readSeed = (text) => parse(text, { delimiter: ';', skip_empty_lines: true });
