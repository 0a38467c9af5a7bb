import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { maxSatisfying, satisfies } from 'semver';
import { tarballOf } from './tarball.js';

/** A version's manifest. `files` go in its tarball, and `ageDays` dates it (400 by default). `dist` adds to its own. */
export type Release = { files?: Record<string, string>; ageDays?: number; [field: string]: unknown };
export type Packages = Record<string, Record<string, Release>>;

export { tarballOf };

/** An advisory as the registry gives it. */
export function advisory(id: number, range: string, severity = 'high') {
  return { id, url: `https://advisories.example/${id}`, title: `Flaw ${id}`, severity, vulnerable_versions: range };
}

export async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, response);
    } catch (error) {
      // A client may leave while its request is being read.
      if (error.code !== 'ECONNRESET') throw error;
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  server.unref();
  return {
    server,
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

/** An npm registry on loopback, with real tarballs of made-up packages. It lasts until the test file ends. */
export async function startRegistry(
  packages: Packages = {},
  { token = '', subPath = '', times = true, pack = tarballOf } = {},
) {
  const started = Date.now();
  const published = new Map<string, Map<string, { manifest: object; tarball: Buffer; time: string }>>();

  const { url, close } = await serve(async (request, response) => {
    registry.requests.push({ path: request.url, headers: request.headers });
    if (await registry.intercept?.(request, response)) return;
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end('{}');
    const path = decodeURIComponent(request.url.split('?')[0]).slice(1 + subPath.length);
    if (path === '-/npm/v1/security/advisories/bulk') return response.end(await advisoriesFor(request));
    const [name, file] = path.split('/-/');
    const body = file ? tarball(name, file) : packument(name, request.headers.accept?.includes('install-v1'));
    if (!body) return response.writeHead(404, { 'content-type': 'application/json' }).end('{"error":"Not found"}');
    response.writeHead(200, { 'content-type': file ? 'application/octet-stream' : 'application/json' }).end(body);
  });

  const fileOf = (name, version) => `${name.split('/').pop()}-${version}.tgz`;
  const tarball = (name, file) =>
    [...(published.get(name) ?? [])].find(([version]) => fileOf(name, version) === file)?.[1].tarball;

  /** Like the real service, it gives only the advisories on the versions that it is sent. */
  async function advisoriesFor(request) {
    const bytes = await buffer(request);
    const asked = JSON.parse(request.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes);
    registry.audited.push(asked);
    const reply = Object.entries(asked).map(([name, versions]) => [
      name,
      (registry.advisories[name] ?? []).filter(({ vulnerable_versions: range }) =>
        versions.some((version) => satisfies(version, range, { includePrerelease: true })),
      ),
    ]);
    return JSON.stringify(Object.fromEntries(reply.filter(([, advisories]) => advisories.length > 0)));
  }

  function packument(name, abbreviated) {
    const releases = [...(published.get(name) ?? [])];
    if (releases.length === 0) return undefined;
    const all = releases.map(([version]) => version);
    const column = (field) => Object.fromEntries(releases.map(([version, release]) => [version, release[field]]));
    return JSON.stringify({
      name,
      'dist-tags': { latest: maxSatisfying(all, '*') ?? all.at(-1), ...registry.tags[name] },
      versions: column('manifest'),
      modified: new Date(started).toISOString(),
      time: times && !abbreviated ? column('time') : undefined,
    });
  }

  function publish(more: Packages) {
    for (const [name, releases] of Object.entries(more)) {
      if (!published.has(name)) published.set(name, new Map());
      for (const [version, { files, ageDays = 400, deprecated, dist: moreDist, ...fields }] of Object.entries(
        releases,
      )) {
        const manifest = { name, version, ...fields };
        const content = {
          'package.json': JSON.stringify(manifest),
          ...(files ?? { 'index.js': `exports.version = '${version}';\n` }),
        };
        const bytes = pack(
          Object.fromEntries(Object.entries(content).map(([path, text]) => [`package/${path}`, text])),
        );
        const dist = {
          tarball: `${registry.url}${name}/-/${fileOf(name, version)}`,
          integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
          shasum: createHash('sha1').update(bytes).digest('hex'),
          unpackedSize: Object.values(content).reduce((sum, text) => sum + Buffer.byteLength(text), 0),
          ...moreDist,
        };
        const time = new Date(started - ageDays * 86_400_000).toISOString();
        published.get(name).set(version, { manifest: { ...manifest, deprecated, dist }, tarball: bytes, time });
      }
    }
  }

  const registry = {
    url: url + subPath,
    requests: [] as { path: string; headers: IncomingMessage['headers'] }[],
    /** Dist-tags by package, over the default `latest`. */
    tags: {} as Record<string, Record<string, string>>,
    /** By package, each made with `advisory`. */
    advisories: {} as Record<string, object[]>,
    /** What each request for advisories asked about. */
    audited: [] as Record<string, string[]>[],
    /** Sees each request first, and returns true where it has answered. */
    intercept: undefined as undefined | ((request: IncomingMessage, response: ServerResponse) => unknown),
    publish,
    close,
  };
  publish(packages);
  return registry;
}

export type TestRegistry = Awaited<ReturnType<typeof startRegistry>>;
