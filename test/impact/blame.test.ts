import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, upgradeOf } from './checking.ts';
import { moved } from './moving.ts';
import { both, js, ts, typed } from './release-pairs.ts';

test('of many upgrades, only the one that alone causes an error is blamed, though the error names others', async () => {
  const same = both((n) => typed('', `export function use(size: number): ${n};`), 'void', 'undefined');
  const others = ['a', 'b', 'c', 'd', 'e', 'g', 'h'];
  const { verdicts } = await moved(
    {
      ...Object.fromEntries(others.map((name) => [name, same])),
      f: both((type) => typed('', `export const size: ${type};`), 'number', 'string'),
    },
    ts(
      [
        ...others.map((name) => `import * as ${name} from '${name}';`),
        "import { twice } from './sizes.mjs';",
        'a.use(twice[0]!);',
        `export { ${others} };`,
      ].join('\n'),
      { 'sizes.mts': "import { size } from 'f';\nexport const twice = [size, size];" },
    ),
  );
  expect(Object.keys(verdicts).filter((name) => verdicts[name] === 'breaks')).toEqual(['f']);
});

test('a key that another error hides is blamed on the same upgrade, though two bring its declaration', async () => {
  const user = (text) => both((shared) => typed('', text, { dependencies: { shared } }), '1.0.0', '2.0.0');
  const keys = (more) => typed('', `export interface Options { size?: number; ${more} }`);
  const releases = ([old, fresh]) => ({ '1.0.0': old, '2.0.0': fresh });
  const registry = await startRegistry({
    a: releases(user("export type { Options } from 'shared';\nexport const size: number;")),
    kit: releases(user("import type { Options } from 'shared';\nexport function open(options: Options): void;")),
    shared: releases([keys('up?: 1; down?: 1'), keys('')]),
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { a: '1.0.0', kit: '1.0.0' } },
    ...ts("import { size } from 'a';\nimport { open } from 'kit';\nopen({\n  size,\n  up: 1,\n  down: 1,\n});"),
  });
  const { findings } = await check({ cwd, selections: ['a@2.0.0', 'kit@2.0.0'] });
  expect(findings.map((one) => `${one.package} ${one.symbol}`).sort()).toEqual(['kit down', 'kit up']);
});

test('each of several lost names on one line is one finding, though code and types both show it', async () => {
  const [before, after] = both(
    (names) =>
      typed(
        names.map((name) => `exports.${name} = () => {};`).join('\n'),
        names.map((name) => `export function ${name}(): void;`).join('\n'),
      ),
    ['one', 'two'],
    ['three'],
  );
  const files = js("import('kit').then(({ one, two }) => {\n  one();\n  two();\n});");
  expect(found(await (await upgradeOf(before, after, files)).run()).sort()).toEqual([
    'breaking one main.mjs:1 main.mjs:2',
    'breaking two main.mjs:1 main.mjs:3',
  ]);
});
