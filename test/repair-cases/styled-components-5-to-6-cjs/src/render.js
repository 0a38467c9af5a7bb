const { createElement } = require('react');
const { renderToStaticMarkup } = require('react-dom/server');

exports.render = (component, props, text) =>
  renderToStaticMarkup(createElement(component, props, text)).replace(/ class="[^"]*"/g, '');
