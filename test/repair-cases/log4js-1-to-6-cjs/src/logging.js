const log4js = require('log4js');

function startLogging() {
  log4js.configure({ appenders: [{ type: 'console' }] });
  return log4js.getLogger('boot').isErrorEnabled();
}

function loggerAt(name, level) {
  const logger = log4js.getLogger(name);
  logger.setLevel(level);
  return logger;
}

function levelName(text) {
  return log4js.levels.toLevel(text, log4js.levels.INFO).toString();
}

const isSerious = (name) => log4js.levels[name].isGreaterThanOrEqualTo(log4js.levels.WARN);

module.exports = { startLogging, loggerAt, levelName, isSerious };
