'use strict';

var merge = require('lodash/object/merge');

module.exports = function settings(overrides) {
  return merge({ mail: { port: 25 } }, overrides);
};
