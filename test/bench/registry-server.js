// Serves real packuments from loopback, with latency and gzip. It records each on first use, outside the repository.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import upstream from 'npm-registry-fetch';
import { GENERATED_PREFIX, TYPED_PREFIX, generatedPackument, typedPackument, typedTarball } from './generated.js';

const LATENCY_MS = 30;
const ABBREVIATED_FIELDS =
  'name version deprecated dependencies optionalDependencies devDependencies bundleDependencies peerDependencies peerDependenciesMeta bin directories dist engines hasInstallScript os cpu funding'.split(
    ' ',
  );

const [recordings, registry] = process.argv.slice(2);
mkdirSync(recordings, { recursive: true });
const answers = new Map();

async function recorded(path) {
  const file = join(recordings, encodeURIComponent(path));
  if (!existsSync(file)) writeFileSync(file, gzipSync(await (await upstream(`/${path}`, { registry })).buffer()));
  return gunzipSync(readFileSync(file));
}

function abbreviated({ name, 'dist-tags': tags, versions, time }) {
  const slim = (manifest) => Object.fromEntries(ABBREVIATED_FIELDS.map((field) => [field, manifest[field]]));
  const entries = Object.entries(versions).map(([version, manifest]) => [version, slim(manifest)]);
  return { name, 'dist-tags': tags, versions: Object.fromEntries(entries), modified: time?.modified };
}

async function packumentOf(name) {
  if (name.startsWith(GENERATED_PREFIX)) return generatedPackument(name);
  if (name.startsWith(TYPED_PREFIX)) return typedPackument(name, ownUrl());
  const packument = JSON.parse(await recorded(name.replace('/', '%2f')));
  // A manager fetches a tarball from where the packument says, which must be here too.
  for (const { dist } of Object.values(packument.versions))
    dist.tarball = `${ownUrl()}${name}/-/${basename(dist.tarball)}`;
  return packument;
}

async function answerTo(path, isAbbreviated) {
  const [, name, version] = /^((?:@[^/]+\/)?[^/]+)(?:\/(.+))?$/.exec(path);
  if (path.endsWith('.tgz')) {
    const body = name.startsWith(TYPED_PREFIX)
      ? typedTarball(name, basename(path, '.tgz').slice(name.length + 1))
      : await recorded(path);
    return { body, headers: {} };
  }
  const full = await packumentOf(name);
  const document = version
    ? full.versions[full['dist-tags'][version] ?? version]
    : isAbbreviated
      ? abbreviated(full)
      : full;
  const body = gzipSync(JSON.stringify(document));
  const type = isAbbreviated && !version ? 'application/vnd.npm.install-v1+json' : 'application/json';
  const etag = `"${createHash('md5').update(body).digest('hex')}"`;
  return {
    body,
    headers: {
      'content-type': type,
      'content-encoding': 'gzip',
      etag,
      'cache-control': 'public, max-age=300',
      vary: 'accept',
    },
  };
}

const server = createServer(async (request, response) => {
  const path = decodeURIComponent(request.url.split('?')[0].slice(1));
  if (request.method === 'POST') return response.end('{}');
  const isAbbreviated = request.headers.accept?.includes('install-v1') ?? false;
  const key = `${isAbbreviated} ${path}`;
  if (!answers.has(key))
    answers.set(
      key,
      answerTo(path, isAbbreviated).catch(() => null),
    );
  const [answer] = await Promise.all([answers.get(key), sleep(LATENCY_MS)]);
  if (!answer) return response.writeHead(404).end('{}');
  const { body, headers } = answer;
  if (headers.etag && request.headers['if-none-match'] === headers.etag)
    return response.writeHead(304, { etag: headers.etag }).end();
  response.writeHead(200, { ...headers, 'content-length': body.length }).end(body);
});
const ownUrl = () => `http://127.0.0.1:${server.address().port}/`;
server.listen(0, '127.0.0.1', () => process.send(ownUrl()));
process.on('disconnect', () => process.exit());
