import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readdirSync } from 'node:fs';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { Lookups } from '../../src/registry/lookups.ts';
import { packageFiles, unpack } from '../../src/registry/package-store.ts';
import { Registry } from '../../src/registry/registry.ts';
import { contentsOf } from '../support/project.ts';
import { serve, startRegistry, tarballOf } from '../support/registry.ts';

const open = (url) =>
  new Registry({ registry: url }, null, new Lookups({ offline: false, maxAgeMs: 0, concurrency: 8, budget: 99 }));
const integrityOf = (bytes) => `sha512-${createHash('sha512').update(bytes).digest('base64')}`;

async function unpacked(bytes, integrity = integrityOf(bytes), store = unpack) {
  const { url } = await serve((_request, response) => response.end(bytes));
  return store(open(url), { name: 'lamp', version: '1.0.0', integrity });
}

test("a package is unpacked once, with the registry's integrity where the lock has none", async () => {
  const registry = await startRegistry({ '@acme/lamp': { '1.0.0': { files: { 'lib/a.js': 'a' } } } });
  const first = await unpack(open(registry.url), { name: '@acme/lamp', version: '1.0.0' });
  expect(Object.keys(contentsOf(first.value))).toEqual(['lib/a.js', 'package.json']);
  expect(await unpack(open(registry.url), { name: '@acme/lamp', version: '1.0.0' })).toEqual(first);
  expect(registry.requests.filter(({ path }) => path.endsWith('.tgz'))).toHaveLength(1);
});

test('a tarball with the wrong integrity, or that is no tarball, is a failure', async () => {
  expect(await unpacked(tarballOf({ 'package/a.js': 'a' }), integrityOf('other'))).toMatchObject({
    ok: false,
    code: 'integrity',
  });
  expect(await unpacked(Buffer.from('<html>'))).toMatchObject({ ok: false, code: 'bad-response' });
  for (const bytes of [Buffer.from('<html>'), tarballOf({ 'package/a.js': 'a'.repeat(9000) }).subarray(0, 80)])
    expect(await unpacked(bytes, undefined, packageFiles)).toMatchObject({ ok: false, code: 'bad-response' });
});

test('links, and paths that leave the folder, are dropped', async () => {
  const link = new Header({
    path: 'package/link',
    type: 'SymbolicLink',
    linkpath: '../..',
    size: 0,
    mtime: new Date(0),
  });
  link.encode();
  const files = gunzipSync(tarballOf({ 'package/package.json': '{}', 'package/../../escaped.js': 'a' }));
  const bytes = gzipSync(Buffer.concat([link.block, files]));
  const { value: folder } = await unpacked(bytes);
  expect((await unpacked(bytes, undefined, packageFiles)).value.paths).toEqual(['package.json']);
  expect(readdirSync(folder)).toEqual(['package.json']);
  expect(Object.keys(contentsOf(process.env.APM_CACHE_DIR)).filter((path) => path.includes('escaped'))).toEqual([]);
});

test("a pack has the tarball's files and folders, whatever its top folder is called", async () => {
  const bytes = tarballOf({
    'lamp/./lib/b.js': '\uFEFFb',
    'lamp/lib/deep/c.js': '',
    'lamp/lib/a.js': 'ä'.repeat(99_000),
  });
  const { value: files } = await unpacked(bytes, undefined, packageFiles);
  expect(files.list('./lib/')).toEqual({ files: ['a.js', 'b.js'], directories: ['deep'] });
  expect(['.', 'lib/deep', 'lib/deep/c.js', 'c.js'].map((path) => files.kindOf(path))).toEqual([
    'directory',
    'directory',
    'file',
    null,
  ]);
  expect(['lib/a.js', './lib/b.js', 'lib/deep/c.js', 'lib'].map((path) => files.read(path))).toEqual([
    'ä'.repeat(99_000),
    'b',
    '',
    undefined,
  ]);
});
