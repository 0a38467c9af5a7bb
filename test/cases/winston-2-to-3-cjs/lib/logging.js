'use strict';

var winston = require('winston');

exports.create = function (level) {
  var logger = new (winston.Logger)({ level: level, transports: [new (winston.transports.Console)()] });
  logger.info('logging at ' + level);
  return logger;
};

exports.toFile = function (file) {
  winston.add(winston.transports.File, { filename: file });
};

exports.toErrorFile = function (file) {
  return new winston.transports.File({ filename: file, level: 'error' });
};

exports.forTests = function () {
  return new winston.transports.Memory();
};

exports.useSyslogLevels = function () {
  winston.setLevels(winston.config.syslog.levels);
};

exports.levelNames = function () {
  return Object.keys(winston.config.syslog.levels);
};

exports.colours = function () {
  winston.addColors({ audit: 'magenta' });
};

exports.pretty = function () {
  winston.cli();
};
