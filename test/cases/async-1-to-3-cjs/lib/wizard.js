'use strict';

var flow = require('async');

exports.steps = function (steps) {
  return flow.iterator(steps);
};

exports.run = function (steps, callback) {
  flow.series(steps, callback);
};

exports.later = function (fn) {
  flow.setImmediate(fn);
};
