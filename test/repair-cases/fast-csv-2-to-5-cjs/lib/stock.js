const csv = require('fast-csv');

function collect(parser) {
  return new Promise((resolve, reject) => {
    const rows = [];
    parser.on('error', reject).on('data', (row) => rows.push(row)).on('end', () => resolve(rows));
  });
}

function readPasted(text) {
  return collect(csv.fromString(text, { headers: true }));
}

function readUpload(stream) {
  return collect(stream.pipe(csv({ headers: true, trim: true })));
}

function readTabs(stream) {
  return collect(stream.pipe(csv.parse({ delimiter: '\t' })));
}

function exportTo(stream, items) {
  const out = csv.createWriteStream({ headers: true });
  out.pipe(stream);
  items.forEach((item) => out.write(item));
  out.end();
  return stream;
}

module.exports = { readPasted, readUpload, readTabs, exportTo };
