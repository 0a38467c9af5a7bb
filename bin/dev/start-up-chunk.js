import { readFileSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { repository } from './repository.js';

/** What `apm list` and the session's first rows always need. */
const START_UP = ['library/list.ts', 'managers/npm/npm.ts', 'usage/scan.ts', 'cli/text/list.ts'];

/**
 * esbuild makes a chunk for each set of entry points that share code, and Node pays for each file that it loads: the
 * list took seventy. Where every source file imports the start-up code, all of that shares one set, and so one chunk.
 */
export const startUpChunk = {
  name: 'start-up-chunk',
  setup(build) {
    const source = join(repository, 'src');
    build.onResolve({ filter: /^start-up$/ }, ({ path }) => ({ path, namespace: 'start-up' }));
    build.onLoad({ filter: /.*/, namespace: 'start-up' }, () => ({
      contents: START_UP.map((file) => `import './${file}';`).join('\n'),
      resolveDir: source,
    }));
    build.onLoad({ filter: /\.tsx?$/ }, ({ path }) =>
      path.startsWith(source + sep)
        ? { contents: `import 'start-up';${readFileSync(path, 'utf8')}`, loader: extname(path).slice(1) }
        : undefined,
    );
  },
};
