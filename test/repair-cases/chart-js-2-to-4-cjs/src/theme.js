const Chart = require('chart.js');

function useFont(family) {
  Chart.defaults.global.defaultFontFamily = family;
}

function hideLegends() {
  Chart.defaults.global.legend.display = false;
}

module.exports = { useFont, hideLegends, defaults: Chart.defaults };
