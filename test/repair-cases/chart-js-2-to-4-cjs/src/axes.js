const { Ticks } = require('chart.js');

exports.tickLabel = (value) => String(Ticks.formatters.values(value));
exports.tickLines = (lines) => Ticks.formatters.values(lines);
