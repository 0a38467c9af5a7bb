const stringify = require('csv-stringify/lib/sync');

exports.summary = (totals) => stringify(Object.entries(totals));
