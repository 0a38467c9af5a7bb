'use strict';

var _ = require('lodash');

_.mixin({
  cents: function (amount) {
    return Math.round(amount * 100);
  },
  // Customers are matched on their address whatever its case.
  findWhere: function (list, attrs) {
    return _.find(list, function (item) {
      return _.every(attrs, function (value, key) {
        return String(item[key]).toLowerCase() === String(value).toLowerCase();
      });
    });
  }
});

module.exports = _;
