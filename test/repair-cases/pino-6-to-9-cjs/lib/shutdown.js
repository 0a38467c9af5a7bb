const pino = require('pino');

exports.bufferedOutput = () => pino.extreme(2);

exports.crashHandler = (logger) =>
  pino.final(logger, (error, last) => {
    last.error(error, 'crashed');
  });
