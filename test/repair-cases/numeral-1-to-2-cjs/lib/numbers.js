var numeral = require('numeral');

exports.price = function (amount) {
  return numeral(amount).format('$0,0.00');
};

exports.readPrice = function (text) {
  return numeral().unformat(text);
};

exports.withShipping = function (amount) {
  return numeral(amount).add(4.95).value();
};

exports.currentLanguage = function () {
  return numeral.language();
};

exports.currencySymbol = function () {
  return numeral.languageData().currency.symbol;
};
