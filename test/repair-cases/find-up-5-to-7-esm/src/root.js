import path from 'node:path';
import findUp from 'find-up';

export function manifestPath(cwd) {
  return path.relative(cwd, findUp.sync('package.json', { cwd }));
}

export async function siteRoot(cwd) {
  const matcher = async (directory) => (await findUp.exists(path.join(directory, 'site.config.json'))) && directory;
  return path.relative(cwd, await findUp(matcher, { cwd, type: 'directory' }));
}
