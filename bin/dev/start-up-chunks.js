import { join } from 'node:path';
import { build } from 'esbuild';
import { repository } from './repository.js';

const LIST = ['src/library/list.ts', 'src/managers/npm/npm.ts', 'src/usage/scan.ts'];
const SURFACES = ['src/cli/main.ts', 'src/tui/session.tsx'];

/**
 * esbuild makes a chunk for each set of entry points that share code, and Node pays for each file that it loads: the
 * list took seventy. So whoever imports one file of a group imports them all, which gives them one set and one chunk.
 * There are two groups, since the session's own thread needs little of the list's code.
 */
export async function startUpChunks() {
  const [list, surfaces] = await Promise.all([LIST, SURFACES].map(staticallyImported));
  const groupOf = (file) => list.has(file) && (surfaces.has(file) ? 'common' : 'list');
  return {
    name: 'start-up-chunks',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, importer, kind }) => {
        const file = join(resolveDir, path);
        const isInside = groupOf(importer) === groupOf(file) && kind !== 'dynamic-import';
        return groupOf(file) && !isInside ? { path: file, namespace: 'with-group' } : undefined;
      });
      onLoad({ filter: /.*/, namespace: 'with-group' }, ({ path }) => {
        const members = [...list].filter((file) => groupOf(file) === groupOf(path));
        const imports = members.map((file) => `import ${JSON.stringify(file)};`);
        return { contents: `${imports.join('')}export * from ${JSON.stringify(path)};`, resolveDir: repository };
      });
    },
  };
}

/** The source files that are loaded with these. */
async function staticallyImported(entryPoints) {
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', outdir: 'unwritten' };
  const { metafile } = await build({
    ...options,
    absWorkingDir: repository,
    entryPoints,
    write: false,
    metafile: true,
  });
  const files = new Set(entryPoints);
  for (const file of files) {
    for (const { path, kind, external } of metafile.inputs[file].imports)
      if (kind === 'import-statement' && !external) files.add(path);
  }
  return new Set([...files].map((file) => join(repository, file)));
}
