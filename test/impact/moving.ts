import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found } from './checking.ts';

export const code = (text: string, files = {}, more = {}) => ({ files: { 'index.js': text, ...files }, ...more });
export const tool = (name: string, text: string, files = {}) =>
  code(`exports.places = ['.${name}rc', '${name}.config'];\n${text}`, files, { bin: { [name]: 'index.js' } });

/** Moves each package that has two releases from its first to its second, all in one check. */
export async function moved(packages, files, to = '2.0.0') {
  const entries = Object.entries<object[]>(packages);
  const releases = entries.map(([name, [old, fresh]]) => [name, { '1.0.0': old, ...(fresh && { [to]: fresh }) }]);
  const registry = await startRegistry(Object.fromEntries(releases));
  const dependencies = Object.fromEntries(entries.map(([name]) => [name, '1.0.0']));
  const cwd = await npmProject(registry, { ...files, 'package.json': { dependencies, ...files['package.json'] } });
  const selections = entries.flatMap(([name, { length }]) => (length > 1 ? `${name}@${to}` : []));
  const report = await check({ cwd, selections });
  const verdicts = Object.fromEntries(report.verdicts.map(({ name, verdict }) => [name, verdict]));
  return { verdicts, findings: found(report).sort(), report };
}

export const asSaved = (...text: string[]) => `\uFEFF${text.join('\r\n')}`;
export const schemaOf = (properties) => JSON.stringify({ type: 'object', additionalProperties: false, properties });
