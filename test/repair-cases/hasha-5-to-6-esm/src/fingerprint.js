import hasha from 'hasha';
import { withSuffix } from './names.js';

export async function fingerprinted(path) {
  const digest = await hasha.fromFile(path, { algorithm: 'sha256' });
  return withSuffix(path, digest.slice(0, 8));
}

export function integrityOf(path) {
  return `sha256-${hasha.fromFileSync(path, { algorithm: 'sha256', encoding: 'base64' })}`;
}
