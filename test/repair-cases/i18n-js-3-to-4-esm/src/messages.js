import i18n from 'i18n-js';
import { translations } from './translations.js';

i18n.translations = translations;
i18n.fallbacks = true;

export function translate(locale, key, values) {
  i18n.locale = locale;
  return i18n.t(key, values);
}
