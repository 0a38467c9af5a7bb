import normalizr from 'normalizr';

const { normalize, Schema, arrayOf } = normalizr;

export function flattenUser(response) {
  const user = new Schema('users', { idAttribute: 'login' });
  return normalize(response, user);
}

export function articleSchema() {
  return new Schema('articles');
}

export function flattenList(response, item) {
  return normalize(response, arrayOf(item));
}

export function flattenStatus(response) {
  return normalize(response, {}).result;
}
