import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { cacheDirectory } from './directories.ts';

// Compiling the program takes longer than listing a project. Node 20 keeps no compiled code between runs, and later
// releases keep too little of it. So the command saves each chunk's bytecode in the cache, for the Node that ran it.

/** A digest of all the chunks. The build puts it in. */
declare const BUILD: string;

// This file is built as a script of its own, at the top of `dist`.
const CHUNKS = join(__dirname, 'chunks');
const HOME = process.env.NODE_COMPILE_CACHE || cacheDirectory();
const SAVED = join(HOME, 'bytecode', `${BUILD}-${process.version}-${process.arch}`);
const CHECKSUM_BYTES = 4;
/** Private, and with the sticky bit, which git never sets. */
const OUR_MODE = 0o1700;

const nodeRequire = createRequire(join(CHUNKS, 'cli.cjs'));
const loaded = new Map<string, { exports: unknown }>();
const unsaved: string[] = [];
const hasSaved = isOurs();

/** The exports of one chunk, by its file name. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  const require = (id: string): unknown => (id.startsWith('./') ? loadChunk(id.slice(2)) : nodeRequire(id));
  loaded.set(name, chunk);
  const bytecode = savedBytecode(name);
  if (!bytecode) unsaved.push(name);
  // V8 compiles the source where it refuses the bytecode, as it does under other flags.
  compiled(name, bytecode).runInThisContext()(chunk, require, join(CHUNKS, name), CHUNKS);
  return chunk.exports;
}

/** Saving takes time, so it waits until the cache exists. That keeps the very first run quick. */
export function saveBytecodeAtExit(): void {
  if (!existsSync(HOME)) return;
  process.on('exit', () => {
    try {
      // `apm cache clear` leaves nothing behind.
      if (unsaved.length === 0 || readdirSync(HOME).length === 0) return;
      if (mkdirSync(SAVED, { recursive: true })) chmodSync(SAVED, OUR_MODE);
      if (isOurs()) unsaved.forEach(save);
    } catch {
      // The cache never stops a run.
    }
  });
}

/**
 * Whether apm itself made the folder of bytecode. In CI the cache may lie in a checkout, where a branch could put code
 * of its own.
 */
function isOurs(): boolean {
  if (!existsSync(SAVED)) return false;
  return process.platform === 'win32' ? !process.env.APM_CACHE_DIR : (statSync(SAVED).mode & 0o1777) === OUR_MODE;
}

function compiled(name: string, cachedData?: Buffer, filename: string = join(CHUNKS, name)): Script {
  const source = `(function(module,require,__filename,__dirname){${readFileSync(join(CHUNKS, name), 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}

/** V8 would run damaged bytecode, so each file starts with a checksum. */
function savedBytecode(name: string): Buffer | undefined {
  try {
    const saved = hasSaved && existsSync(join(SAVED, name)) ? readFileSync(join(SAVED, name)) : undefined;
    const bytecode = saved?.subarray(CHECKSUM_BYTES);
    return bytecode && saved?.readUInt32BE() === checksumOf(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Compiles every function, since other commands call others than this run did. V8 only accepts bytecode under the flags
 * that it was serialised with, so the flag is reset first.
 */
function save(name: string): void {
  const { setFlagsFromString } = nodeRequire('node:v8') as typeof import('node:v8');
  setFlagsFromString('--no-lazy');
  // Under the same name, V8 would hand back what it has compiled so far.
  const script = compiled(name, undefined, `apm-planner/dist/chunks/${name}`);
  setFlagsFromString('--lazy');
  const bytecode = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(checksumOf(bytecode));
  const draft = join(SAVED, `${name}.${process.pid}`);
  writeFileSync(draft, Buffer.concat([checksum, bytecode]));
  renameSync(draft, join(SAVED, name));
}

function checksumOf(bytes: Buffer): number {
  return (nodeRequire('node:zlib') as { crc32(data: Buffer): number }).crc32(bytes);
}
