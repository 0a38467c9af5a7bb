import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { scanUsage } from '../../src/usage/scan.ts';
import { makeProject } from '../support/project.ts';

export const declaring = (names) => ({
  devDependencies: Object.fromEntries(names.split(' ').map((name) => [name, '1.0.0'])),
});
export const lines = (...all) => all.join('\n');

/** Every use, as `package kind file:line word`. The word is what stands at its column, and `own` for a whole file. */
export async function usesIn(names, { 'package.json': fields, ...files }, options = {}) {
  const cwd = makeProject({ 'package.json': JSON.stringify({ ...fields, ...declaring(names) }, null, 1), ...files });
  const project = await openProject(cwd);
  const { tooling } = await scanUsage(project, options);
  // A check looks for the moving names only, and must find the same.
  for (const name of names.split(' ')) {
    const alone = await scanUsage(project, { ...options, names: [name] });
    expect(alone.tooling).toEqual(tooling.filter((use) => use.name === name));
  }
  return tooling.map(({ name, by, file, line, column, isOwn }) => {
    const text = options.overlay?.get(file) ?? readFileSync(join(cwd, file), 'utf8').replace('\uFEFF', '');
    const [word] = /^[\w@$./~:-]*/.exec(text.split('\n')[line - 1].slice(column - 1));
    return `${name} ${by} ${file}:${line} ${isOwn ? 'own' : word}`;
  });
}
