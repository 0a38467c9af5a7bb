import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { repository } from './repository.js';

// Writes a JSON Schema for each entry of the `documents` that a src/**/*.schema.ts exports.
const output = resolve(process.argv[2] ?? join(repository, 'schemas'));
const modules = globSync('src/**/*.schema.ts', { cwd: repository }).sort();
const scratch = mkdtempSync(join(tmpdir(), 'apm-schemas-'));

try {
  const outfile = join(scratch, 'schemas.mjs');
  const contents = [
    "export { toJSONSchema } from 'zod';",
    ...modules.map((file, index) => `import * as module${index} from './${file}';`),
    `export const modules = [${modules.map((_, index) => `module${index}`)}];`,
  ].join('\n');
  await build({ stdin: { contents, resolveDir: repository }, outfile, bundle: true, format: 'esm', platform: 'node' });

  const bundle = await import(pathToFileURL(outfile).href);
  mkdirSync(output, { recursive: true });
  for (const [name, schema] of bundle.modules.flatMap(({ documents = {} }) => Object.entries(documents))) {
    // The input form leaves objects open, so a document with fields from a later release still validates.
    const json = { title: `apm ${name}`, ...bundle.toJSONSchema(schema, { io: 'input' }) };
    writeFileSync(join(output, `${name}.schema.json`), `${JSON.stringify(json, null, 2)}\n`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
