import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { transform } from 'esbuild';

/** Writes a split bundle as CommonJS chunks with their bytecode, and the ES module that users import. */
export async function writeChunks(dist, { outputFiles, metafile }) {
  const { BYTECODE, CHUNKS, compileChunk } = createRequire(import.meta.url)(join(dist, 'chunk-loader.cjs'));
  for (const folder of [CHUNKS, BYTECODE]) mkdirSync(folder, { recursive: true });

  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const file = join(CHUNKS, basename(path));
      writeFileSync(file, await asCommonJs(text));
      writeFileSync(join(BYTECODE, basename(path)), eagerly(() => compileChunk(file)).createCachedData());
    }),
  );

  const library = [
    "import { loadChunk } from './chunk-loader.cjs';",
    `export const { ${metafile.outputs['dist/index.cjs'].exports.join(', ')} } = loadChunk('index.cjs');`,
  ];
  writeFileSync(join(dist, 'index.js'), `${library.join('\n')}\n`);
}

/** esbuild splits only ES modules, and Node takes bytecode only for scripts. */
async function asCommonJs(text) {
  const { code } = await transform(text, {
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    minifyWhitespace: true,
    banner: "'use strict';",
  });
  return code;
}

/** V8 compiles a function at its first call, unless told otherwise. The bytecode must be saved under the usual flags. */
function eagerly(compile) {
  setFlagsFromString('--no-lazy');
  const script = compile();
  setFlagsFromString('--lazy');
  return script;
}
