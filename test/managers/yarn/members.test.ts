import { expect, test } from 'vitest';
import { runManager } from '../../support/managers.ts';
import { makeProject } from '../../support/project.ts';
import { rootOf } from './projects.ts';

const member = (name, more = {}) => ({ name, version: '1.0.0', ...more });
const tree = {
  'package.json': {
    name: 'shop',
    private: true,
    workspaces: { packages: ['!packages/old', 'packages/*', './tools/cli/', 'deep/**', '!deep/fixtures'] },
  },
  'packages/ui/package.json': member('ui', { private: true, workspaces: ['demos/*'] }),
  'packages/ui/demos/button/package.json': member('button'),
  'packages/old/package.json': member('old'),
  'packages/unversioned/package.json': { name: 'unversioned' },
  'packages/.hidden/package.json': member('hidden'),
  'tools/cli/package.json': member('cli'),
  'deep/a/b/package.json': member('b'),
  'deep/a/node_modules/c/package.json': member('c'),
  'deep/fixtures/package.json': member('fixtures'),
  'deep/fixtures/one/package.json': member('one'),
};

test('Classic has the members that Yarn 1 lists', async () => {
  const project = makeProject({ ...tree, 'yarn.lock': '# yarn lockfile v1\n' });
  const { stdout } = await runManager('yarn1', project, ['--silent', 'workspaces', 'info']);
  const listed = Object.values(JSON.parse(stdout)).map(({ location }) => location);
  expect(listed).toContain('packages/old');
  expect((await rootOf(project)).workspaces).toEqual(['.', ...listed].sort());
});

test('Berry has the members that Yarn 4 lists, nested ones too', async () => {
  const project = makeProject({ ...tree, '.yarnrc.yml': '' });
  const { stdout } = await runManager('yarn4', project, ['workspaces', 'list', '--json']);
  const listed = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).location);
  expect(listed).toContain('packages/ui/demos/button');
  expect((await rootOf(project)).workspaces).toEqual(listed.sort());
});
