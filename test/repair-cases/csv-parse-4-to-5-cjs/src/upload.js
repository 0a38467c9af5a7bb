const parse = require('csv-parse');

function readContacts(text) {
  return new Promise((resolve, reject) => {
    parse(text, { columns: true, trim: true }, (error, rows) => (error ? reject(error) : resolve(rows)));
  });
}

module.exports = { readContacts };
