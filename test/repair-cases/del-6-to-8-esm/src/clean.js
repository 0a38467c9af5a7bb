import { basename } from 'node:path';
import del from 'del';

export async function staleFiles() {
  const paths = await del(['public/*', '!public/robots.txt'], { dryRun: true });
  return paths.map((path) => basename(path));
}
