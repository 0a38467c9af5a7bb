const pino = require('pino');

const quiet = { base: null, timestamp: false };

function createLogger(stream) {
  return pino({ ...quiet, redact: ['password'] }, stream);
}

function createAuditLogger(stream) {
  return pino({ ...quiet, useLevelLabels: true }, stream);
}

module.exports = { createLogger, createAuditLogger };
