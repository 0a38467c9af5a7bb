import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN } from './support/apm.ts';
import { execute } from './support/execute.ts';
import { contentsOf, pnpmProject, read } from './support/project.ts';
import { startRegistry } from './support/registry.ts';

const exporting = (...names) => ({
  files: { 'index.js': names.map((name) => `exports.${name} = () => {};`).join('\n') },
});
const registry = await startRegistry({
  routekit: { '5.0.0': exporting('useHistory'), '5.1.0': exporting('useHistory'), '7.0.0': exporting('useNavigate') },
});

/** Runs each line of a page's shell blocks in one small project. */
async function runExamples(page) {
  const cwd = await pnpmProject(registry, {
    'package.json': { name: 'shop', scripts: { test: 'node app.js' }, dependencies: { routekit: '^5.0.0' } },
    'app.js': "const { useHistory } = require('routekit');\nuseHistory();\n",
  });
  const before = contentsOf(cwd);
  const statuses = [];
  for (const line of [...read('docs', page).matchAll(/```sh\n(.*?)\n```/gs)].flatMap(([, block]) =>
    block.split('\n'),
  )) {
    const { status } = await execute('sh', ['-c', `apm() { '${process.execPath}' '${BIN}' "$@"; }; ${line}`], { cwd });
    statuses.push(`${line.split(' ')[1]} ${status}`);
  }
  return { statuses, before, after: contentsOf(cwd) };
}

test('the weekly upgrade goes as its page says', async () => {
  const { statuses, after } = await runExamples('weekly-upgrade.md');
  expect(statuses).toEqual(['survey 0', 'plan 0', 'try 0', 'apply 0']);
  expect(after['pnpm-lock.yaml']).toContain('routekit@5.1.0');
});

test('a big major goes as its page says', async () => {
  const { statuses, before, after } = await runExamples('major-upgrade.md');
  expect(statuses).toEqual(['usage 0', 'check 1', 'fix 1', 'fix 1', 'undo 0', 'plan 0', 'show 0']);
  expect(after).toMatchObject(before);
});

test('the CI examples go as their page says', async () => {
  const { statuses, after } = await runExamples('ci.md');
  expect(statuses).toEqual(['status 1', 'plan 0', 'show 0', 'apply 0', 'verify 0']);
  expect(after['description.md']).toContain('5.1.0');
});

test('every link in the manual leads to a file, and the README links every page', () => {
  const pages = readdirSync('docs').map((page) => `docs/${page}`);
  const linksIn = (page) =>
    [...read('.', page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => join(dirname(page), link));
  expect(['README.md', ...pages].flatMap(linksIn).filter((path) => !existsSync(path))).toEqual([]);
  expect(pages.filter((page) => !linksIn('README.md').includes(page))).toEqual([]);
});

test('every link to a section leads to a heading', () => {
  const anchorsOf = (page) =>
    [...read('.', page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = ['README.md', ...readdirSync('docs').map((page) => `docs/${page}`)].flatMap((page) =>
    [...read('.', page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)/g)]
      .filter(([, file, anchor]) => !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor))
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});
