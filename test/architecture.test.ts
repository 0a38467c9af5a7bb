import { readFileSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { execute } from './support/execute.ts';
import { contentsOf, makeProject } from './support/project.ts';

const STAGES =
  'host managers project inventory modules usage registry candidates plan advisories evidence impact checklist plan-file reports branch apply survey trial inspect library index.ts mcp tui cli'.split(
    ' ',
  );

const imports = readdirSync('src', { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.tsx?)'/g)].map(([, specifier]) => ({
      from: file,
      to: posix.join(posix.dirname(file), specifier),
    })),
  );
const rankOf = (file) => STAGES.indexOf(file.split('/')[0]);

test('a stage imports only from the stages before it', () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to }) => rankOf(from) < 0 || rankOf(to) > rankOf(from))).toEqual([]);
});

test("only the table of managers reaches into a manager's folder", () => {
  const managerOf = (file) => /^managers\/([^/]+)\//.exec(file)?.[1];
  const reaching = imports.filter(({ from, to }) => managerOf(to) && managerOf(to) !== managerOf(from));
  expect([...new Set(reaching.map(({ from }) => from))]).toEqual(['managers/known-managers.ts']);
});

test('schemas/ is what `npm run schemas` writes', async () => {
  const fresh = makeProject();
  expect(await execute(process.execPath, ['bin/dev/schemas.js', fresh])).toMatchObject({ status: 0 });
  expect(contentsOf('schemas')).toEqual(contentsOf(fresh));
});
