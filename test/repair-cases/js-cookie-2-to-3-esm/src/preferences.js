import Cookies from 'js-cookie';

export function savedFilters() {
  return Cookies.getJSON('filters');
}

export function defaultPath() {
  return Cookies.defaults.path ?? '/';
}

export function theme() {
  return Cookies.get('theme') ?? 'light';
}

export function chooseTheme(name) {
  Cookies.set('theme', name, { path: '/shop' });
}
