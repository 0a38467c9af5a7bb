import I18n from 'i18n-js';

export function price(amount) {
  return I18n.toCurrency(amount, { unit: '$', precision: 2 });
}
