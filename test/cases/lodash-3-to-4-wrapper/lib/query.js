'use strict';

var lodash = require('lodash');

var SORTABLE = ['id', 'total', 'createdAt'];
var pairs = lodash.pairs;

var range = {
  from: 1,
  to: 100,
  contains: function (n) {
    return lodash.inRange(n, this.from, this.to + 1);
  }
};

exports.sortKey = function (key) {
  return lodash.contains(SORTABLE, key) ? key : 'id';
};

exports.pageSize = function (size) {
  return range.contains(size) ? size : 20;
};

exports.stringify = function (params) {
  return pairs(params).map(function (pair) { return pair.join('='); }).join('&');
};

exports.withDefaults = function (params) {
  return lodash.extend({ page: 1 }, lodash.pick(params, 'page', 'sort'));
};

exports.firstTag = function (tags) {
  return lodash.first(lodash.flatten(tags));
};

exports.preview = function (text) {
  var shorten = lodash.truncate || lodash.trunc;
  return shorten(text, { length: 12 });
};
