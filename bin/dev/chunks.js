import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { transform } from 'esbuild';

/** Writes a split bundle as CommonJS chunks with their bytecode, and the files that start them. */
export async function writeChunks(dist, { outputFiles, metafile }) {
  const { BYTECODE, CHUNKS, compileChunk } = createRequire(import.meta.url)(join(dist, 'chunk-loader.cjs'));
  for (const folder of [CHUNKS, BYTECODE]) mkdirSync(folder, { recursive: true });

  // V8 would store the whole of an absolute path that a name was cut from.
  const names = Object.keys(metafile.outputs).map((path) => basename(path));
  const texts = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  const chunks = withoutEmptyOnes(names.map((name) => ({ name, text: texts.get(name) })));
  await Promise.all(
    chunks.map(async ({ name, text }) => {
      writeFileSync(join(CHUNKS, name), await asCommonJs(text));
      writeFileSync(join(BYTECODE, name), eagerly(() => compileChunk(name)).createCachedData());
    }),
  );

  const library = [
    "import { createRequire } from 'node:module';",
    "const { loadChunk } = createRequire(import.meta.url)('./chunk-loader.cjs');",
    `export const { ${metafile.outputs['dist/index.cjs'].exports.join(', ')} } = loadChunk('index.cjs');\n`,
  ];
  writeFileSync(join(dist, 'index.js'), library.join('\n'));
  for (const name of names.filter((each) => each.endsWith('.worker.cjs'))) {
    const start = `require('../chunk-loader.cjs').loadChunk('${name}');\n`;
    writeFileSync(join(dist, 'workers', name.replace('.worker', '')), start);
  }
}

/** A file that only passes on another's exports gets a chunk with nothing in it. */
function withoutEmptyOnes(chunks) {
  const needless = new Set(chunks.filter(({ text }) => text.trim() === '').map(({ name }) => name));
  const withoutImports = (text) =>
    text.replace(/import"\.\/([\w.-]+)";/g, (statement, name) => (needless.has(name) ? '' : statement));
  return chunks
    .filter(({ name }) => !needless.has(name))
    .map(({ name, text }) => ({ name, text: withoutImports(text) }));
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
