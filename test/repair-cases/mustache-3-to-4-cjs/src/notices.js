const Mustache = require('mustache');

function reminder(user) {
  return Mustache.to_html('Hi {{name}}, your trial ends soon.', user);
}

function digest(items) {
  return Mustache.to_html('{{#items}}{{> row}}{{/items}}', { items }, { row: '[{{.}}]' });
}

const subject = (order) => Mustache.render('Order {{id}}', order);
const safe = (text) => Mustache.escape(text);

module.exports = { reminder, digest, subject, safe };
