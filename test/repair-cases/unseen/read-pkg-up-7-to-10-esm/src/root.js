import { dirname } from 'node:path';
import readPkgUp from 'read-pkg-up';

export function projectRoot(cwd) {
  const found = readPkgUp.sync({ cwd, normalize: false });
  return found && dirname(found.path);
}
