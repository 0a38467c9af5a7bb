import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changelogSections } from '../../src/evidence/text/changelog.ts';
import { noteEntriesOf } from '../../src/evidence/text/entries.ts';
import { guideSections, upgradeSections } from '../../src/evidence/text/guide.ts';
import { ApmError } from '../../src/host/errors.ts';
import { plainLine } from '../../src/host/plain-text.ts';
import { readInventory } from '../../src/inventory/inventory.ts';
import { withSpecifier } from '../../src/managers/specifier-edit.ts';
import { isPackageName, parseSpecifier } from '../../src/managers/specifier.ts';
import { parseSelection } from '../../src/plan/targets/selection.ts';
import { readInstallRoot } from '../../src/project/install-root.ts';
import { analyseFile } from '../../src/usage/analyse-file.ts';
import { BIN } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { damaged, soup } from './damage.ts';
import { monorepo } from './monorepo.ts';

/** Checks the property for each text, but lets a text be refused. Both must happen, or the texts prove little. */
async function holdsOrRefuses(texts, property, numRuns = 300) {
  const outcomes = new Set();
  const tolerant = async (text) => {
    try {
      await property(text);
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      outcomes.add('refused');
    }
  };
  await fc.assert(fc.asyncProperty(texts, tolerant), { seed: 9, numRuns });
  return outcomes.size === 2;
}

const holds = (texts, property) => fc.assert(fc.property(texts, property), { seed: 9, numRuns: 300 });

test.each(['npm11', 'pnpm12', 'yarn1', 'yarn4', 'bun'])('damaged files of %s are read or refused', async (manager) => {
  const { files } = await monorepo(manager);
  const directory = makeProject(files);
  const damagedFile = fc.oneof(
    ...Object.entries(files).map(([path, text]) => ({
      arbitrary: damaged(text).map((result) => ({ [path]: result })),
      weight: path.includes('lock') ? 10 : 1,
    })),
  );
  const readsWhole = async (change) => {
    const { lock } = await readInventory(await readInstallRoot(writeFiles(directory, { ...files, ...change }), '.'));
    const { importers = [], instances = new Map() } = lock?.graph ?? {};
    const edges = [...importers.values(), ...[...instances.values()].map((instance) => instance.edges)].flat();
    expect(edges.filter(({ to }) => to !== null && !instances.has(to))).toEqual([]);
  };
  expect(await holdsOrRefuses(damagedFile, readsWhole, 80)).toBe(true);
});

test('a selection is refused, or is made of exactly its parts', async () => {
  const property = (text) => {
    const { workspace, name, wish } = parseSelection(text);
    expect(isPackageName(name)).toBe(true);
    const head = workspace === null ? name : `${workspace}:${name}`;
    expect(wish.kind === 'bare' ? text === head : text.startsWith(`${head}@`)).toBe(true);
  };
  expect(await holdsOrRefuses(damaged('apps/web:@acme/lamp@^1.2.3-rc.1'), property)).toBe(true);
});

test('a specifier from a registry names a package that can be asked for', () => {
  holds(soup('npm:', 'patch:', 'catalog:', '@', 'a', '/', '..', '%3A', '%', '#', '^1.0.0', ' ', 'x', '||'), (text) => {
    const specifier = parseSpecifier('lamp', text);
    expect(specifier.kind !== 'registry' || isPackageName(specifier.packageName)).toBe(true);
  });
});

test.each([
  ['package.json', '{\n  "name": "a",\n  "catalog": {\n    "lamp": "^1.0.0",\n    "rope": "2"\n  }\n}\n'],
  ['pnpm-workspace.yaml', "packages: [a]\ncatalog:\n  lamp: ^1.0.0 # why\n  rope: '2'\n"],
])('an edit of a damaged %s is refused, or writes the specifier once', async (path, original) => {
  const property = async (text) =>
    expect((await withSpecifier({ path, text }, ['catalog', 'lamp'], '^7.7.7')).split('^7.7.7')).toHaveLength(2);
  expect(await holdsOrRefuses(damaged(original), property, 100)).toBe(true);
});

test('sections and entries are exact parts of their notes', () => {
  const marks = ['\n', '\n\n', '# ', '## ', '- ', '  ', '```', '===', '|', '> ', '**', '[', '](', '<!--', '<h2>', '\t'];
  holds(soup(...marks, '2.0.0', 'v1', 'kit@', 'Upgrading to ', 'Breaking', '2020-01-02', 'é😀'), (text) => {
    const sections = [
      changelogSections(text, 'kit'),
      guideSections(text, 'kit', '2.0.0'),
      upgradeSections(text, 'kit'),
    ];
    for (const part of [...sections.flat(), ...noteEntriesOf(text)]) expect(text).toContain(part.text);
  });
});

test.each(['vue', 'svelte', 'astro'])('whatever is found in a .%s file lies inside it', (extension) => {
  const script = "import Lamp from 'lamp';";
  const marks = ['<script>', '</script>', '<script lang="ts" ', '<style>', '<!--', '-->', '---\n', '\n', '\r\n', '"'];
  holds(
    soup(...marks, script, `<script>${script}</script>`, '<Lamp ', '/>', '{', '}', '{{', 'Lamp.on', '😀'),
    (text) => {
      const lines = text.split('\n');
      for (const { line, column } of analyseFile({ path: `a.${extension}`, text }).references.flatMap(
        ({ uses }) => uses,
      ))
        expect(lines[line - 1].slice(column - 1)).toMatch(/^(?:Lamp|on|import|')/);
    },
  );
});

test('a plain line has no control character', () => {
  holds(soup('\u001B', '[', ']', '\u009B', '\u0007', '31m', '0;', '\r', '\n', '\t', '\u202E', 'a', ' '), (text) => {
    expect(plainLine(text)).not.toMatch(/[\p{Cc}\u202E]/u);
  });
});

test('every line of the protocol gets one answer, and none is an internal error', async () => {
  const requests = [
    { id: 1, op: 'capture', context: { os: 'linux', conditions: ['node'] } },
    { id: 'a', op: 'preview', remove: ['lamp'], add: [], selections: [] },
    { op: 'cancel', request: 1 },
  ];
  const texts = fc.oneof(...requests.map((request) => damaged(JSON.stringify(request))));
  const lines = fc.sample(texts, { seed: 9, numRuns: 150 }).filter((line) => line.trim() !== '');
  const cwd = makeProject({ 'package.json': {} });
  const { stdout } = await execute(process.execPath, [BIN, 'query', '--offline'], { cwd, input: lines.join('\n') });
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type !== 'progress');
  expect(answers).toHaveLength(lines.length);
  expect(answers.filter(({ error }) => error?.cause === 'internal-error')).toEqual([]);
});
