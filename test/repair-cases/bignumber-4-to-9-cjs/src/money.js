const BigNumber = require('bignumber.js');

function lineTotal(price, quantity) {
  return new BigNumber(price).mul(quantity).toFixed(2);
}

function toCents(amount) {
  return new BigNumber(amount).round(2, BigNumber.ROUND_HALF_EVEN).toString();
}

function overLimit(amount, limit) {
  return new BigNumber(amount).greaterThan(limit);
}

function wholeUnits(budget, price) {
  return new BigNumber(budget).div(price).floor().toNumber();
}

function sum(amounts) {
  return amounts.reduce((total, amount) => total.plus(amount), new BigNumber(0)).toFormat(2);
}

const isRefund = (amount) => new BigNumber(amount).isNegative();

module.exports = { lineTotal, toCents, overLimit, wholeUnits, sum, isRefund };
