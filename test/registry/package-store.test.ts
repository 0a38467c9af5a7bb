import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readdirSync } from 'node:fs';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { Lookups } from '../../src/registry/lookups.ts';
import { unpack } from '../../src/registry/package-store.ts';
import { Registry } from '../../src/registry/registry.ts';
import { contentsOf } from '../support/project.ts';
import { serve, startRegistry, tarballOf } from '../support/registry.ts';

const open = (url) =>
  new Registry({ registry: url }, null, new Lookups({ offline: false, maxAgeMs: 0, concurrency: 8, budget: 99 }));
const integrityOf = (bytes) => `sha512-${createHash('sha512').update(bytes).digest('base64')}`;

async function unpacked(bytes, integrity = integrityOf(bytes)) {
  const { url } = await serve((_request, response) => response.end(bytes));
  return unpack(open(url), { name: 'lamp', version: '1.0.0', integrity });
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
  const { value: folder } = await unpacked(gzipSync(Buffer.concat([link.block, files])));
  expect(readdirSync(folder)).toEqual(['package.json']);
  expect(Object.keys(contentsOf(process.env.APM_CACHE_DIR)).filter((path) => path.includes('escaped'))).toEqual([]);
});
