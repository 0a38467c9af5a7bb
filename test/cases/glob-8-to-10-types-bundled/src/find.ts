import { glob, hasMagic, sync } from 'glob';

const IGNORED = ['**/node_modules/**', '**/dist/**'];

export function sources(cwd: string): string[] {
  return sync('src/**/*.ts', { cwd, ignore: IGNORED, nodir: true }).sort();
}

export function expand(argument: string): string[] {
  return hasMagic(argument) ? sync(argument, { dot: true }).sort() : [argument];
}

export function catalogues(cwd: string): string[] {
  return sync('locales/*.json', {
    cwd,
    nosort: true,
  });
}

export function orPattern(pattern: string): string[] {
  return sync(pattern, { nonull: true });
}

export function templates(done: (error: Error | null, files: string[]) => void): void {
  glob('templates/**/*.html', done);
}
