const Chart = require('chart.js');

exports.withDefaults = (options) => Chart.helpers.merge({ responsive: true }, options);
