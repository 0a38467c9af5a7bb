'use strict';

var semver = require('semver');

exports = module.exports = Object.create(semver);

exports.newest = function (versions) {
  return versions.filter(function (v) { return semver.valid(v); }).sort(semver.rcompare)[0];
};

exports.compareWith = function (operator, a, b) {
  return semver[operator](a, b, true);
};
