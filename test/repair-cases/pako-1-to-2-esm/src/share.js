import pako from 'pako';

export function toFragment(state) {
  const binary = pako.deflate(JSON.stringify(state), { to: 'string' });
  return Buffer.from(binary.split('').map((char) => char.charCodeAt(0))).toString('base64');
}

export function fromFragment(fragment) {
  return JSON.parse(pako.inflate(atob(fragment), { to: 'string' }));
}

export function compressLog(text) {
  return pako.gzip(text, { level: 9 });
}

export function readLog(bytes) {
  return pako.ungzip(bytes, { to: 'string' });
}
