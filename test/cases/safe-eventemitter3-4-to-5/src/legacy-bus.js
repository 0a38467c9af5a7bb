var Emitter = require('eventemitter3');
var inherits = require('util').inherits;

function Bus() {
  Emitter.call(this);
}

inherits(Bus, Emitter);

exports.bus = new Bus();
exports.errors = new Emitter();
exports.metrics = new Emitter.EventEmitter();
