'use strict';

var _ = require('./util');

function Report(orders, rate) {
  this.orders = orders;
  this.rate = rate || 1;
}

Report.prototype.ids = function () {
  return _.pluck(this.orders, 'id');
};

Report.prototype.forCustomer = function (email) {
  return _.findWhere(this.orders, { email: email });
};

Report.prototype.open = function () {
  return _.filter(this.orders, { state: 'open' });
};

Report.prototype.byId = function () {
  return _.indexBy(this.orders, 'id');
};

Report.prototype.converted = function () {
  return _.map(this.orders, function (order) {
    return _.cents(order.total * this.rate);
  }, this);
};

Report.prototype.largest = function () {
  return _.max(this.orders, 'total');
};

Report.prototype.customers = function () {
  return _.chain(this.orders)
    .map('email')
    .compact()
    .unique()
    .value();
};

Report.prototype.states = function () {
  return _(this.orders).map('state').uniq().sortBy().value();
};

Report.prototype.hasRefunds = function () {
  return _.any(this.orders, 'refunded');
};

Report.prototype.allPaid = function () {
  return _.every(this.orders, 'paid');
};

module.exports = Report;
