import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openAnalysis } from '../../src/library/analysis.ts';
import { openContext } from '../../src/library/context.ts';
import { chooseUpgrade } from '../../src/library/upgrade.ts';
import { npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines } from './checking.ts';

const typed = (types, more = {}) => ({ files: { 'index.js': '', 'index.d.ts': types }, ...more });
const ofUnit = (unit) => typed("export type { Unit } from 'unit';", { dependencies: { unit } });

test('what the compiler holds from earlier questions gives way to another install, and to new files', async () => {
  const registry = await startRegistry({
    unit: { '1.0.0': typed('export type Unit = number;'), '2.0.0': typed('export type Unit = string;') },
    kit: { '1.0.0': ofUnit('1.0.0'), '2.0.0': ofUnit('2.0.0'), '3.0.0': ofUnit('1.0.0') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [] } },
    'app.ts': lines(
      "import type { Unit } from 'kit';",
      "import { size } from './size';",
      'export const one: Unit = size;',
    ),
    'size/index.ts': 'export const size = 1;\n',
  });
  const context = await openContext({ cwd });
  const analysis = await openAnalysis(context, context.roots[0], {});
  onTestFinished(() => analysis.close());
  async function brokenBy(version) {
    const { resolver, chosen } = await chooseUpgrade(context, { selections: [`kit@${version}`] }, 'latest');
    const answer = await analysis.ask({ upgrade: await resolver.upgradeOf(chosen, { by: 'metadata' }) });
    return found(answer).map((finding) => finding.split(' ').at(-1));
  }
  expect([await brokenBy('2.0.0'), await brokenBy('3.0.0')]).toEqual([['app.ts:3'], []]);

  // The compiler has been told that there is no size.ts, which now comes before the folder.
  writeFiles(cwd, { 'size.ts': 'export const size = JSON.parse("1");\n' });
  analysis.reread((await openContext({ cwd })).project);
  expect(await brokenBy('2.0.0')).toEqual([]);

  rmSync(join(cwd, 'size.ts'));
  writeFiles(cwd, { 'size/index.ts': 'export const size = 2;\n' });
  analysis.reread((await openContext({ cwd })).project);
  expect(await brokenBy('2.0.0')).toEqual(['app.ts:3']);
});
