'use strict';

var async = require('async');

function Importer(store) {
  this.store = store;
  this.queue = async.queue(function (entry, done) {
    store.save(entry, done);
  }, 2);
}

Importer.prototype.add = function (entry, callback) {
  this.queue.push(entry, callback);
};

Importer.prototype.onIdle = function (listener) {
  this.queue.drain = listener;
};

Importer.prototype.pending = function () {
  return this.queue.tasks.length;
};

Importer.prototype.busy = function () {
  return this.queue.running() + this.queue.length() > 0;
};

Importer.prototype.throttle = function (workers) {
  this.queue.concurrency = workers;
};

Importer.prototype.known = function (ids, callback) {
  var store = this.store;
  async.filter(ids, store.exists, function (found) {
    callback(null, found);
  });
};

module.exports = Importer;
