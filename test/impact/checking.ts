import { check } from '../../src/index.ts';
import { type Files, npmProject } from '../support/project.ts';
import { type Release, startRegistry } from '../support/registry.ts';

/** A project locked at `kit` 1.0.0, with `kit` 2.0.0 published. */
export async function upgradeOf(before: Release, after: Release, files: Files, others = {}) {
  const registry = await startRegistry({ kit: { '1.0.0': before, '2.0.0': after }, ...others });
  const manifest = { name: 'app', dependencies: { kit: '1.0.0' }, ...files['package.json'] };
  const cwd = await npmProject(registry, { ...files, 'package.json': manifest });
  return { registry, cwd, run: (options = {}) => check({ cwd, selections: ['kit@2.0.0'], ...options }) };
}

/** Every finding that has sites, as `level symbol file:line…`. */
export function found({ findings }) {
  return findings
    .filter(({ impacted }) => impacted)
    .map(({ level, symbol, sites }) => [level, symbol, ...sites.map(({ file, line }) => `${file}:${line}`)].join(' '));
}

export function lines(...text: string[]) {
  return `${text.join('\n')}\n`;
}
