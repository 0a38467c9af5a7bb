'use strict';

var winston = require('winston');

module.exports = winston.loggers.get('jobs');
