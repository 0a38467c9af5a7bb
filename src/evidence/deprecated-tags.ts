import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { glob } from 'tinyglobby';
import { RecordCache } from '../host/cache.ts';
import { sortedUnique, uniqueBy } from '../host/collections.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { recordOf, withLineFeeds } from './record.ts';

interface Tag {
  path: string;
  symbol: string;
  text: string;
}

const cache = new RecordCache<Tag[]>('deprecated-tags-2');

const OPEN_FILES = 16;
/** At the start of a comment or of one of its lines. */
const TAG = /@deprecated\b(?<=(?:\*|^)[ \t]*@deprecated)/gm;
const DECLARED_NAME =
  /^\s*(?:(?:export|default|declare|abstract|async|function|class|interface|type|enum|namespace|const|let|var|public|protected|static|readonly|get|set)[\s*]+|\{\s*)*(?:[\w$]+\.)*['"]?(?:[\w$]+ as )?([\w$]+)/;

/** The `@deprecated` texts of an unpacked package: from its declaration files, or from its code where it has none. */
export async function deprecatedTags(name: string, version: string, folder: string): Promise<EvidenceRecord[]> {
  // The folder is named after its content.
  let tags = await cache.get(basename(folder));
  if (!tags) await cache.set(basename(folder), (tags = await scan(folder)));
  return tags.map(({ path, symbol, text }) =>
    recordOf({ version, text }, { package: name, kind: 'deprecated-tag', source: `@deprecated in ${path}`, symbol }),
  );
}

async function scan(cwd: string): Promise<Tag[]> {
  const ignore = ['**/node_modules'];
  const declarations = await glob('**/*.d.{ts,mts,cts}', { cwd, ignore });
  const paths = declarations.length > 0 ? declarations : await glob('**/*.{js,mjs,cjs}', { cwd, ignore });
  const tags = await pLimit(OPEN_FILES).map(sortedUnique(paths), async (path) => {
    const bytes = await readFile(join(cwd, path));
    return bytes.includes('@deprecated') ? tagsIn(path, withLineFeeds(bytes.toString())) : [];
  });
  return uniqueBy(tags.flat(), ({ symbol, text }) => `${symbol} ${text}`);
}

function tagsIn(path: string, source: string): Tag[] {
  return [...source.matchAll(TAG)].flatMap(({ index, 0: tag }) => {
    const end = source.indexOf('*/', index);
    if (end < 0) return [];
    const comment = source.slice(index + tag.length, end).replace(/^[ \t]*\*[ \t]?/gm, '');
    const text = comment
      .split(/\n\s*@\w/, 1)[0]
      ?.replace(/^[\s:–—-]+/, '')
      .trim();
    const symbol = DECLARED_NAME.exec(source.slice(end + 2, end + 300))?.[1];
    return text && symbol ? [{ path, symbol, text }] : [];
  });
}
