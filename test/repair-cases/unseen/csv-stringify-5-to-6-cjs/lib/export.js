const stringify = require('csv-stringify');

exports.toCsv = (rows, callback) => {
  stringify(rows, { header: true }, callback);
};

exports.tabStream = () => stringify({ delimiter: '\t' });
