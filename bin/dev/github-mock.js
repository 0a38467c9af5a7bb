import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';

const LIMIT = 60;
const PAGE = 100;

/**
 * GitHub's API, with its hourly limit, and its host of raw files, on loopback. `clones` holds each of `slugs` as
 * OWNER/NAME. Every tag is a release with no text.
 */
export async function startGitHub(clones, slugs) {
  const mock = { asked: [] };

  function git(slug, ...args) {
    const known = slugs.find((each) => each.toLowerCase() === slug.toLowerCase());
    try {
      const options = { cwd: join(clones, known), encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' };
      return execFileSync('git', ['-c', 'core.quotePath=false', ...args], options);
    } catch {
      return undefined;
    }
  }
  const entries = (slug, ...args) =>
    git(slug, 'ls-tree', ...args)
      ?.trim()
      .split('\n')
      .map((line) => ({ type: line.split(' ')[1], path: line.split('\t')[1] }));
  const file = (slug, ref, path) => git(slug, 'cat-file', 'blob', `${ref}:${path}`);

  function api({ pathname, searchParams }, response) {
    const [kind, owner, name, what, ...rest] = pathname.slice(1).split('/').map(decodeURIComponent);
    const slug = `${owner}/${name}`;
    if (kind === 'users')
      return slugs
        .map((each) => each.split('/'))
        .flatMap(([own, repo]) => (own.toLowerCase() === owner ? { name: repo } : []));
    if (what === 'git') {
      const tree = entries(slug, '-r', rest[1]);
      return tree && { tree, truncated: false };
    }
    if (what === 'contents') {
      const [ref, path] = [searchParams.get('ref') ?? 'HEAD', rest.join('/')];
      return file(slug, ref, path) ?? entries(slug, `${ref}:${path}`)?.map((entry) => ({ name: entry.path }));
    }
    const releases = git(slug, 'tag', '--sort=-creatordate')
      ?.split('\n')
      .map((tag) => ({ tag_name: tag, body: '' }));
    if (rest[0] === 'tags') return releases?.find((release) => release.tag_name === rest[1]);
    const page = Number(searchParams.get('page') ?? 1);
    if (releases?.length > page * PAGE)
      response.setHeader('link', `<${mock.api}${pathname}?page=${page + 1}>; rel="next"`);
    return releases?.slice((page - 1) * PAGE, page * PAGE);
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, mock.api);
    const [, slug, ref, path] = /^\/raw\/([^/]+\/[^/]+)\/([^/]+)\/(.+)/.exec(url.pathname) ?? [];
    if (!slug) {
      mock.asked.push(request.url);
      response.setHeader('x-ratelimit-remaining', Math.max(0, LIMIT - mock.asked.length));
      if (mock.asked.length > LIMIT) return response.writeHead(403).end('{"message":"API rate limit exceeded"}');
    }
    const body = slug ? file(slug, decodeURIComponent(ref), decodeURIComponent(path)) : api(url, response);
    response.writeHead(body === undefined ? 404 : 200).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  mock.api = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(mock, { raw: `${mock.api}/raw` });
}
