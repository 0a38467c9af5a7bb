import { join } from 'node:path';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

/** A project that uses what `lamp` 2 drops, and the saved plan for that upgrade. */
export async function shop() {
  const registry = await startRegistry({
    lamp: { '1.0.0': { files: { 'index.js': 'exports.dim = () => {};\n' } }, '2.0.0': {} },
  });
  const origin = await pnpmProject(registry, {
    'package.json': { name: 'shop', dependencies: { lamp: '^1.0.0' } },
    'café menu.js': "require('lamp').dim();\n",
  });
  const planFile = join(makeProject(), 'plan.json');
  await apm(origin, ['plan', 'lamp@2.0.0', '--out', planFile]);
  return { registry, planFile, files: contentsOf(origin) };
}
