const Decimal = require('decimal.js');

function share(amount, people) {
  const Coarse = Decimal.constructor({ precision: 5 });
  return new Coarse(amount).div(people).toString();
}

function growth(rate, years) {
  return Decimal.ONE.plus(rate).pow(years).toFixed(4);
}

function display(amount) {
  return new Decimal(amount).toFormat(2);
}

function withTax(net, rate) {
  return new Decimal(net).times(rate).plus(net).toDecimalPlaces(2).toString();
}

module.exports = { share, growth, display, withTax };
