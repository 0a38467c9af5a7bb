'use strict';

var ReplaySubject = require('rxjs/ReplaySubject').ReplaySubject;

module.exports = new ReplaySubject(1);
