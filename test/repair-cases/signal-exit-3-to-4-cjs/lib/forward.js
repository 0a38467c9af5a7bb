const signalExit = require('signal-exit');

exports.isFatal = (signal) => signalExit.signals().includes(signal);
exports.detach = () => signalExit.unload();
