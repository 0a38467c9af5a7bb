import { posix } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import { groupBy, sortedBy } from '../host/collections.ts';
import { type Crossing, boundsOf, crosses, firstOfMajor } from './crossing.ts';
import { NOTE_FOLDER, noteFileKind, stemOf, titleOfPath } from './note-files.ts';
import { isOwnUpgrade, versionLedTo } from './text/guide.ts';

/** A file that may be a migration guide, by its path alone. */
export interface GuidePath {
  path: string;
  /** The release that its name or its folder leads to. */
  version: string | null;
  /**
   * `named`: its name says that it is a guide to a crossed release. `usual`: it lies where a package keeps its one
   * guide. `guess`: it counts only as far as its text says that it is a guide to a crossed release.
   */
  standing: 'named' | 'usual' | 'guess';
}

const GUIDE_WORD = /\b(?:migrat\w+|upgrad\w+|updating|breaking changes?)\b/i;
const FOLDER_PAGE = /^\W*_?(?:index|readme|page|overview)$/i;
const ON_A_RELEASE = /\b(?:change ?log|changes|release notes|what'?s new|announcing|release|porting|transition)\b/i;
const VERSION_FOLDER = /^(?:v|version[ -])?\d+(?:\.(?:\d+|x)){0,2}$/i;
const ONLY_A_VERSION = /^(?:v|version )?\d[\d.x]*$/i;

const NOT_DOCUMENTATION =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|tests?|__\w+__|e2e|fixtures?|examples?|playgrounds?|templates?|rfcs?|codemods?)\//i;
const LANGUAGES = 'ar|cn|cs|de|es|fa|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ru|sk|th|tr|uk|uz|vi|zh';
const TRANSLATION = new RegExp(String.raw`(?:^|[/.]|docs?-)(?:${LANGUAGES})(?:[-_][a-z]{2,4})?(?:/|\.mdx?$)`, 'i');
const MEMBER = /^(?:packages|libs|plugins|modules|integrations)\/(?:@[^/]+\/)?([^/]+)\//;
const SITE_WORD = /\b(?:docs?|documentation|(?:web)?site|www)\b/i;

/**
 * The files of a repository that may be guides to a crossing, the likeliest first. `directory` is the package's folder,
 * and `isShared` says whether the rest of the repository speaks for the package too.
 */
export function guidePaths(paths: string[], crossing: Crossing, directory: string, isShared: boolean): GuidePath[] {
  const isOwn = (path: string): boolean => directory !== '' && path.startsWith(`${directory}/`);
  const fromHome = (path: string): string => (isOwn(path) ? path.slice(directory.length + 1) : path);
  const words = crossing.packageName.split(/[^a-z\d]+/i).filter(Boolean);
  const isOurs = (path: string): boolean => {
    const member = MEMBER.exec(path)?.[1];
    const isAnothers = member !== undefined && member !== words.at(-1) && !SITE_WORD.test(member);
    return isOwn(path) || ((isShared || directory === '') && !isAnothers);
  };
  const guides = paths
    .filter((path) => isOurs(path) && !NOT_DOCUMENTATION.test(fromHome(path)) && !TRANSLATION.test(fromHome(path)))
    .flatMap((path) => guideAt(path, fromHome(path), crossing) ?? [])
    // A post on upgrading is seldom the guide itself.
    .map((guide): GuidePath => (/(?:^|\/)blog\//i.test(guide.path) ? { ...guide, standing: 'guess' } : guide));
  const ranked = sortedBy(
    guides,
    ({ path }) => Number(!isOwn(path)),
    // Sites repeat a guide for each framework, and in the frozen copy of each release's docs.
    ({ path }) =>
      -words.filter((word) =>
        path
          .toLowerCase()
          .split(/[^a-z\d]+/)
          .includes(word),
      ).length,
    ({ path }) => Number(/versioned|archive|legacy|blog/i.test(path)),
    ({ path }) => path.split('/').length,
    ({ path }) => path,
  );
  const isBest = (guide: GuidePath, [best]: [GuidePath, ...GuidePath[]]): boolean =>
    guide.standing !== 'named' || posix.dirname(guide.path) === posix.dirname(best.path);
  const alike = groupBy(ranked, ({ standing, version }) => `${standing} ${version}`);
  return [...alike.values()].flatMap((same) => same.filter((guide) => isBest(guide, same)));
}

/** Whether a repository keeps guides at all, for whichever release. */
export function hasGuides(paths: string[]): boolean {
  const isGuide = (path: string): boolean => GUIDE_WORD.test(path.replace(MEMBER, '').replace(/[-_]/g, ' '));
  return paths.some((path) => isGuide(path) && !NOT_DOCUMENTATION.test(path));
}

function guideAt(path: string, fromHome: string, crossing: Crossing): GuidePath | null {
  const { packageName } = crossing;
  const parts = fromHome.split('/');
  const isFolderPage = parts.length > 1 && FOLDER_PAGE.test(stemOf(path));
  if (isFolderPage) parts.pop();
  const [name = '', folder = '', above = ''] = parts.reverse().map((part) => titleOfPath(part, packageName));
  if (!isOwnUpgrade(name, packageName)) return null;
  const named = versionLedTo(name, packageName);
  const placed = VERSION_FOLDER.test(folder) || GUIDE_WORD.test(folder) ? versionLedTo(folder, packageName) : null;
  const version = named ?? placed;
  const isCrossed = version !== null && crosses(crossing, version);

  if (!GUIDE_WORD.test(name) && !GUIDE_WORD.test(folder) && !(placed && GUIDE_WORD.test(above))) {
    const isStep = /^(?:from )?v?\d\S* to v?\d\S*$/i.test(name);
    return isCrossed && (isStep || ON_A_RELEASE.test(name)) ? { path, version, standing: 'guess' } : null;
  }
  if (named !== null) {
    // `upgrading/v6-data.md` may be about one feature of that release.
    const isOfPart = !GUIDE_WORD.test(name) && /\b(?!from|to|version|guide|notes|changes)[a-z]{3}/i.test(name);
    if (isCrossed) return { path, version, standing: isOfPart ? 'guess' : 'named' };
    const mayBeLeft = ONLY_A_VERSION.test(name) && coerce(named)?.major === coerce(boundsOf(crossing)[0])?.major;
    return mayBeLeft ? { path, version, standing: 'guess' } : null;
  }
  if (placed !== null && !isCrossed) return null;
  if (placed !== null) return { path, version, standing: GUIDE_WORD.test(`${folder} ${above}`) ? 'named' : 'guess' };
  if (!GUIDE_WORD.test(name)) return null;
  // The number follows a word that may be the package's nickname.
  const nicknamed = versionLedTo(name.replace(/(?<= )[a-z]+ (?=v?\d[\d.x]*$)/i, ''), packageName);
  if (nicknamed === firstOfMajor(boundsOf(crossing)[1])) return { path, version: nicknamed, standing: 'guess' };
  const isUsual =
    noteFileKind(path) === 'guide' && (!fromHome.includes('/') || NOTE_FOLDER.test(posix.dirname(fromHome)));
  return { path, version, standing: isUsual && !isFolderPage ? 'usual' : 'guess' };
}
