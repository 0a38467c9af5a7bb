const math = require('mathjs');

function calculate(formula, values) {
  return math.eval(formula, values);
}

function tabulate(formula, xs) {
  const compiled = math.compile(formula);
  return xs.map((x) => compiled.eval({ x }));
}

function spread(samples) {
  return math.var(samples);
}

function kindOf(text) {
  return math.typeof(math.unit(text));
}

const average = (samples) => math.round(math.mean(samples), 2);
const inMetres = (text) => math.unit(text).toNumber('m');

module.exports = { calculate, tabulate, spread, kindOf, average, inMetres };
