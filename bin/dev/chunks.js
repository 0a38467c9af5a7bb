import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { transform } from 'esbuild';

/** Writes a split bundle as CommonJS chunks, and the files that start them. It gives a digest of the chunks. */
export async function writeChunks(dist, { outputFiles, metafile }) {
  for (const folder of ['chunks', 'workers']) mkdirSync(join(dist, folder), { recursive: true });
  const chunks = withoutEmptyOnes(outputFiles.map(({ path, text }) => ({ name: basename(path), text })));
  const texts = await Promise.all(chunks.map(({ text }) => asCommonJs(text)));
  for (const [index, { name }] of chunks.entries()) writeFileSync(join(dist, 'chunks', name), texts[index]);

  const library = [
    "import { createRequire } from 'node:module';",
    "const { loadChunk } = createRequire(import.meta.url)('./chunk-loader.cjs');",
    `export const { ${metafile.outputs['dist/index.cjs'].exports.join(', ')} } = loadChunk('index.cjs');\n`,
  ];
  writeFileSync(join(dist, 'index.js'), library.join('\n'));
  for (const { name } of chunks.filter((each) => each.name.endsWith('.worker.cjs'))) {
    const start = `require('../chunk-loader.cjs').loadChunk('${name}');\n`;
    writeFileSync(join(dist, 'workers', name.replace('.worker', '')), start);
  }
  return createHash('sha256').update(texts.join()).digest('hex').slice(0, 16);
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
