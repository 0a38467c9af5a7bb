const { Order } = require('./db');

function byId(id) {
  return Order.findById(id);
}

function ensure(status) {
  return Order.findOrBuild({ where: { status } }).spread((order) => order);
}

function open() {
  return Order.findAll({ where: { status: 'open' }, limit: 20 });
}

module.exports = { byId, ensure, open };
