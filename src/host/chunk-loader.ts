import { existsSync, readFileSync } from 'node:fs';
import module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

// Compiling the program takes longer than listing a project, and Node 20 keeps no compiled code between runs. So the
// build stores each chunk's bytecode, which only the same V8 with the same flags accepts.

// This file is built as a script of its own, at the top of `dist`.
export const CHUNKS = join(__dirname, 'chunks');
export const BYTECODE = join(__dirname, 'bytecode', String(cachedDataVersionTag()));

export function compileChunk(name: string, cachedData?: Buffer): Script {
  const source = `(function(module,require,__filename,__dirname){${readFileSync(join(CHUNKS, name), 'utf8')}\n})`;
  // The bytecode keeps this name, so it is not a path of the machine that built it.
  return new Script(source, { filename: `apm-planner/dist/chunks/${name}`, cachedData });
}

const loaded = new Map<string, { exports: unknown }>();
const nodeRequire = createRequire(join(CHUNKS, 'cli.cjs'));

/** The exports of one chunk, by its file name. */
export function loadChunk(name: string): unknown {
  if (existsSync(BYTECODE)) return fromBytecode(name);
  // Another Node built it. From Node 22 on, later runs still skip compiling.
  (module as { enableCompileCache?(): void }).enableCompileCache?.();
  return nodeRequire(`./${name}`);
}

function fromBytecode(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  const require = (id: string): unknown => (id.startsWith('./') ? fromBytecode(id.slice(2)) : nodeRequire(id));
  loaded.set(name, chunk);
  const script = compileChunk(name, readFileSync(join(BYTECODE, name)));
  script.runInThisContext()(chunk, require, join(CHUNKS, name), CHUNKS);
  return chunk.exports;
}
