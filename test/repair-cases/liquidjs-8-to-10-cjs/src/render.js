const Liquid = require('liquidjs');

function render(template, values) {
  const engine = new Liquid();
  return engine.parseAndRender(template, values);
}

function renderPrice(cents) {
  const engine = new Liquid({ strictFilters: true });
  engine.registerFilter('money', (value) => (value / 100).toFixed(2));
  return engine.parseAndRender('{{ cents | money }}', { cents });
}

const templateName = (page) => page + '.liquid';

module.exports = { render, renderPrice, templateName };
