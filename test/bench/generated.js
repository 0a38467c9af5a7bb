import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

/** Writes an npm monorepo. `transitive` is the number of further packages in its lock. */
export function generateMonorepo(directory, { workspaces, names, files, transitive = 2000 }) {
  const write = (path, content) => {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  };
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
