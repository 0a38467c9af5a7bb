import { fileURLToPath } from 'node:url';
import { JSONFileSync } from 'lowdb';

const file = fileURLToPath(new URL('settings.json', import.meta.url));

export function theme() {
  return new JSONFileSync(file).read().theme;
}
