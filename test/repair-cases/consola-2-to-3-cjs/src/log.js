const consola = require('consola');

function recorder(lines) {
  return { log: (entry) => lines.push(`${entry.type} [${entry.tag}] ${entry.args.join(' ')}`) };
}

function logStep(step) {
  const lines = [];
  consola.create({ level: 3, reporters: [recorder(lines)] }).withTag('build').info(step);
  return lines;
}

function logScoped(scope, message) {
  const lines = [];
  const logger = consola.create({ level: 3, reporters: [recorder(lines)] });
  logger.withScope(scope).warn(message);
  return lines;
}

function logDetail(message) {
  const lines = [];
  const logger = consola.create({ level: consola.LogLevel.Debug, reporters: [recorder(lines)] });
  logger.debug(message);
  return lines;
}

function logTo(message) {
  const lines = [];
  const logger = consola.create({ level: 3, reporters: [] });
  logger.add(recorder(lines));
  logger.success(message);
  return lines;
}

function logAsJson(message) {
  const lines = [];
  const reporter = new consola.JSONReporter({ stream: { write: (line) => lines.push(line) } });
  consola.create({ level: 3, reporters: [reporter] }).info(message);
  return lines;
}

module.exports = { logStep, logScoped, logDetail, logTo, logAsJson };
