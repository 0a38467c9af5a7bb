'use strict';

var async = require('async');

exports.fetchAll = function (client, callback) {
  var page = 0;
  async.whilst(
    function () { return page < client.pages; },
    function (next) { client.fetch(++page, next); },
    function (err) { callback(err, page); }
  );
};

exports.summary = function (client, callback) {
  async.auto({
    first: function (next) {
      client.fetch(1, next);
    },
    count: ['first', function (next, results) {
      next(null, results.first.length);
    }]
  }, callback);
};

exports.firstTwo = function (client, callback) {
  async.auto({
    one: async.apply(client.fetch, 1),
    two: async.apply(client.fetch, 2)
  }, callback);
};

exports.titles = function (client, pages, callback) {
  async.waterfall([
    function (next) {
      async.mapLimit(pages, 3, client.fetch, next);
    },
    function (lists, next) {
      async.inject(lists, [], function (all, list, done) {
        done(null, all.concat(list));
      }, next);
    }
  ], callback);
};

exports.warm = function (client, pages, callback) {
  async.forEachSeries(pages, client.fetch, callback);
};
