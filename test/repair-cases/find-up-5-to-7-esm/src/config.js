import path from 'node:path';
import findUp from 'find-up';

export async function configPath(cwd) {
  const found = await findUp(['site.config.json', 'site.config.js'], { cwd });
  return found && path.relative(cwd, found);
}
