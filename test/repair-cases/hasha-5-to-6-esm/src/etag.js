import hasha from 'hasha';

export function etagOf(body) {
  return `"${hasha(body, { algorithm: 'md5' })}"`;
}
