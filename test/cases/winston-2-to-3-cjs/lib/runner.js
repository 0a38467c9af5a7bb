'use strict';

var log = require('./logger');

function Runner(name) {
  this.name = name;
  this.filters = [];
}

Runner.prototype.only = function (filter) {
  this.filters.push(filter);
  return this;
};

Runner.prototype.hideSecrets = function () {
  log.filters.push(function (level, msg) { return msg.replace(/token=\w+/, 'token=***'); });
};

Runner.prototype.interactive = function () {
  log.cli();
};

Runner.prototype.run = function (job) {
  log.profile(this.name);
  log.info('starting %s', this.name);
  var result = job();
  log.log('debug', 'finished', { job: this.name });
  log.profile(this.name);
  return result;
};

Runner.prototype.quiet = function () {
  log.level = 'error';
};

module.exports = Runner;
