import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tarballOf } from '../support/tarball.js';

export const GENERATED_PREFIX = 'generated-package-';
const DEPENDENCIES_PER_WORKSPACE = 20;

/** Sixty releases over three majors. */
export function generatedPackument(name) {
  const all = Array.from({ length: 60 }, (_, index) => `${1 + Math.floor(index / 20)}.${index % 20}.0`);
  const dist = (version) => ({
    tarball: `http://registry.example/${name}/-/${name}-${version}.tgz`,
    shasum: '0'.repeat(40),
  });
  return {
    name,
    'dist-tags': { latest: all.at(-1) },
    versions: Object.fromEntries(all.map((version) => [version, { name, version, dist: dist(version) }])),
    time: Object.fromEntries(all.map((version, index) => [version, new Date(1.6e12 + index * 1e9).toISOString()])),
  };
}

export const TYPED_PREFIX = 'typed-package-';

/** Each has code and types, and its second major breaks nothing. */
export function typedTarball(name, version) {
  return tarballOf({
    'package/package.json': JSON.stringify({ name, version }),
    'package/index.js': `exports.format = (text) => text + '${version}';\nexports.read = (key) => key;\n`,
    'package/index.d.ts': 'export function format(text: string): string;\nexport function read(key: string): string;\n',
  });
}

export function typedPackument(name, registry) {
  const release = (version) => {
    const integrity = `sha512-${createHash('sha512').update(typedTarball(name, version)).digest('base64')}`;
    return { name, version, dist: { tarball: `${registry}${name}/-/${name}-${version}.tgz`, integrity } };
  };
  return { name, 'dist-tags': { latest: '2.0.0' }, versions: { '1.0.0': release('1.0.0'), '2.0.0': release('2.0.0') } };
}

/** One package whose files each import two of its dependencies. It has no lock yet. */
export function generateTypedProject(directory, { names, files }) {
  const all = Array.from({ length: names }, (_, index) => TYPED_PREFIX + index);
  const write = writerIn(directory);
  write('package.json', { name: 'typed', dependencies: Object.fromEntries(all.map((name) => [name, '1.0.0'])) });
  write('tsconfig.json', { compilerOptions: { strict: true, module: 'nodenext' } });
  for (let index = 0; index < files; index++)
    write(`src/file-${index}.ts`, sourceFile(0, [all[(2 * index) % names], all[(2 * index + 1) % names]]));
  return directory;
}

function writerIn(directory) {
  return (path, content) => {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  };
}

/** Writes an npm monorepo. `transitive` is the number of further packages in its lock. */
export function generateMonorepo(directory, { workspaces, names, files, transitive = 2000 }) {
  const write = writerIn(directory);
  const perWorkspace = Math.max(DEPENDENCIES_PER_WORKSPACE, Math.ceil(names / workspaces));
  const namesOf = (workspace) =>
    Array.from({ length: perWorkspace }, (_, index) => GENERATED_PREFIX + ((workspace * perWorkspace + index) % names));
  const root = { name: 'generated', private: true, workspaces: ['packages/*'] };
  const packages = { '': root };

  for (let index = 0; index < workspaces; index++) {
    const manifest = {
      name: `member-${index}`,
      version: '1.0.0',
      dependencies: Object.fromEntries(namesOf(index).map((name) => [name, '^1.0.0'])),
    };
    write(`packages/member-${index}/package.json`, manifest);
    packages[`packages/member-${index}`] = manifest;
    packages[`node_modules/member-${index}`] = { resolved: `packages/member-${index}`, link: true };
  }
  const entry = (index) => ({
    version: '1.0.0',
    integrity: `sha512-${'A'.repeat(86)}==`,
    dependencies: { [`deep-${(index * 7 + 1) % transitive}`]: '^1.0.0' },
  });
  for (let index = 0; index < names; index++) packages[`node_modules/${GENERATED_PREFIX}${index}`] = entry(index);
  for (let index = 0; index < transitive; index++) packages[`node_modules/deep-${index}`] = entry(index);
  for (let index = 0; index < files; index++) {
    write(`packages/member-${index % workspaces}/src/file-${index}.ts`, sourceFile(index, namesOf(index % workspaces)));
  }
  write('package.json', root);
  write('package-lock.json', { name: 'generated', lockfileVersion: 3, packages });
  return directory;
}

/** About fifty lines. Three files in five import a dependency, as in real projects. */
function sourceFile(index, names) {
  const from = (offset) => (index % 5 < 3 ? names[(index + offset) % names.length] : `./file-${offset}`);
  const body = (step) =>
    [
      `export function step${step}(items: { id: number; label: string }[], limit = ${step}): string[] {`,
      '  const chosen = items.filter((item) => item.id > limit);',
      '  if (chosen.length === 0) {',
      `    return [format('nothing after ${step}')];`,
      '  }',
      '  return chosen.map(({ id, label }) => `${id}: ${store.read(label)}`);',
      '}',
      '',
    ].join('\n');
  return [
    `import { format } from '${from(0)}';`,
    `import * as store from '${from(1)}';`,
    '',
    ...[1, 2, 3, 4, 5, 6].map(body),
  ].join('\n');
}
