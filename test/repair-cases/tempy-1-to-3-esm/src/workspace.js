import { readdir } from 'node:fs/promises';
import tempy from 'tempy';

export function outputsOf(build) {
  return tempy.directory.task(async (folder) => {
    await build(folder);
    return readdir(folder);
  });
}
