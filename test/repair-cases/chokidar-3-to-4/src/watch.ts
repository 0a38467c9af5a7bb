import { basename } from 'node:path';
import * as chokidar from 'chokidar';

const quiet: chokidar.WatchOptions = { persistent: true, depth: 1 };

function firstScan(watcher: chokidar.FSWatcher): Promise<string[]> {
  const seen: string[] = [];
  watcher.on('add', (path: string) => seen.push(basename(path)));
  return new Promise((resolve) => watcher.on('ready', () => watcher.close().then(() => resolve(seen.sort()))));
}

export function pagesIn(folder: string): Promise<string[]> {
  return firstScan(chokidar.watch(folder, quiet));
}

export function literalPath(path: string): Promise<string[]> {
  return firstScan(chokidar.watch(path, { disableGlobbing: true }));
}

export function logFailures(watcher: chokidar.FSWatcher, log: string[]): void {
  watcher.on('error', (error) => log.push(error.message));
}

export function idleWatcher(): chokidar.FSWatcher {
  return new chokidar.FSWatcher({ ignoreInitial: true });
}
