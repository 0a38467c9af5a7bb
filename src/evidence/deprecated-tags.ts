import { basename } from 'node:path';
import { RecordCache } from '../host/cache.ts';
import { uniqueBy } from '../host/collections.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import type { PackedFiles } from '../registry/packed-files.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { recordOf, withLineFeeds } from './record.ts';

interface Tag {
  path: string;
  symbol: string;
  text: string;
}

const cache = new RecordCache<Tag[]>('deprecated-tags-2');

/** What lies in a hidden folder, or in a package inside this one. */
const NOT_ITS_OWN = /(?:^|\/)(?:\.|node_modules\/)/;
/** At the start of a comment or of one of its lines. */
const TAG = /@deprecated\b(?<=(?:\*|^)[ \t]*@deprecated)/gm;
const DECLARED_NAME =
  /^\s*(?:(?:export|default|declare|abstract|async|function|class|interface|type|enum|namespace|const|let|var|public|protected|static|readonly|get|set)[\s*]+|\{\s*)*(?:[\w$]+\.)*['"]?(?:[\w$]+ as )?([\w$]+)/;

/** The `@deprecated` texts of a package: from its declaration files, or from its code where it has none. */
export async function deprecatedTags(name: string, version: string, files: PackedFiles): Promise<EvidenceRecord[]> {
  // The folder is named after its content.
  let tags = await cache.get(basename(files.folder));
  if (!tags) await cache.set(basename(files.folder), (tags = await scan(files)));
  return tags.map(({ path, symbol, text }) =>
    recordOf({ version, text }, { package: name, kind: 'deprecated-tag', source: `@deprecated in ${path}`, symbol }),
  );
}

async function scan(files: PackedFiles): Promise<Tag[]> {
  const own = files.paths.filter((path) => !NOT_ITS_OWN.test(path));
  const declarations = own.filter((path) => /\.d\.[cm]?ts$/.test(path));
  const paths = declarations.length > 0 ? declarations : own.filter((path) => /\.[cm]?js$/.test(path));
  const tags: Tag[][] = [];
  await forEachInSlices(paths, {}, (path) => {
    const text = files.read(path) ?? '';
    if (text.includes('@deprecated')) tags.push(tagsIn(path, withLineFeeds(text)));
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
