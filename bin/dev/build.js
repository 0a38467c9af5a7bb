import { hash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { writeChunks } from './chunks.js';
import { bundledLicences } from './licences.js';
import { patches } from './patches.js';
import { repository, runOrExit } from './repository.js';
import { startUpChunks } from './start-up-chunks.js';

const dist = join(repository, 'dist');

// Bundled CommonJS expects these names, and an ES module has none of them.
const commonJsScope = [
  "import { createRequire as __createRequire } from 'node:module';",
  'const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;',
].join('\n');

const options = {
  absWorkingDir: repository,
  outdir: dist,
  bundle: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  // Set at bundle time only: in the environment it would make a child npm leave out devDependencies.
  define: { 'process.env.NODE_ENV': '"production"' },
  metafile: true,
  logLevel: 'warning',
};

// Workers share the program's chunks, but for these. One runs with flags of its own, so the bytecode would not suit it,
// and the other is mostly data.
const STANDS_ALONE = /\/(?:impact|tokens)\.worker\.ts$/;
const workerFiles = globSync('src/**/*.worker.ts', { cwd: repository });
const entriesOf = (files, nameOf) =>
  Object.fromEntries(files.map((file) => [nameOf(basename(file, '.worker.ts')), file]));
const sharing = entriesOf(
  workerFiles.filter((file) => !STANDS_ALONE.test(file)),
  (name) => `${name}.worker`,
);
const alone = entriesOf(
  workerFiles.filter((file) => STANDS_ALONE.test(file)),
  (name) => `workers/${name}`,
);

const grouping = await startUpChunks();
rmSync(dist, { recursive: true, force: true });
const [program, workers] = await Promise.all([
  build({
    ...options,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', ...sharing },
    splitting: true,
    outExtension: { '.js': '.cjs' },
    write: false,
    plugins: [patches, grouping],
  }),
  build({ ...options, entryPoints: alone, banner: { js: commonJsScope }, plugins: [patches] }),
]);
const digest = await writeChunks(dist, program);
await build({
  ...options,
  entryPoints: ['src/host/chunk-loader.ts'],
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { BUILD: JSON.stringify(digest) },
});
const workerTexts = Object.keys(workers.metafile.outputs).map((path) => readFileSync(join(repository, path), 'utf8'));
writeFileSync(join(dist, 'build.json'), JSON.stringify(hash('sha256', [digest, ...workerTexts].join())));
writeFileSync(
  join(dist, 'LICENSES.txt'),
  bundledLicences([program, workers].flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);

if (process.argv.includes('--types')) {
  const compiler = 'node_modules/typescript/bin/tsc';
  // What is marked @internal names a bundled library, whose types the user does not have.
  runOrExit([
    compiler,
    '--declaration',
    '--emitDeclarationOnly',
    '--stripInternal',
    '--noCheck',
    '--outDir',
    'dist/types',
  ]);
}
