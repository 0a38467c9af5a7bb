import { posix } from 'node:path';
import { type Resolution, resolveModule } from '../../modules/resolve.ts';
import { BUNDLER, type Rules, STYLES } from '../../modules/rules.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { STYLESHEET } from '../../usage/tooling/file-kinds.ts';
import { wholeText } from '../../usage/tooling/mention.ts';
import { type Load, loadsInStyles } from '../../usage/tooling/styles.ts';
import { languageOf, loadsInMarkup } from '../../usage/tooling/templates.ts';
import type { Mount } from '../mount/mount.ts';

/** A stylesheet with all that it loads. */
export interface Sheets {
  /** By their paths. */
  texts: Map<string, string>;
  /** What they ask for and can't have. */
  missing: Set<string>;
}

const MARKER = /^(?:~(?!\/)|pkg:|npm:)/;
const THROUGH_MODULES = /^.*?(?<![\w.-])node_modules\//;
/** A URL, a module of Sass itself, or a path with a variable in it. */
const NO_FILE = /^(?!pkg:|npm:)[a-z]+:|^[/#]|[{$]/i;
/** The tools that find what plain CSS imports without asking `exports`. */
const BY_PATH_ALONE = ['postcss-import', 'parcel', 'parcel-bundler'];

export function loadsIn(text: string, path: string): Load[] {
  return STYLESHEET.test(path) ? loadsInStyles(wholeText(text), languageOf(path)) : loadsInMarkup(text, path);
}

/** The package and subpath of a load, without prefixes such as `~` or `node_modules/`. */
export function specifierOf({ text }: Load): string {
  return text
    .replace(MARKER, '')
    .replace(THROUGH_MODULES, '')
    .replace(/[?#].*/, '');
}

/** The resolution rules of every tool that might handle a load. A stylesheet does not say which one does. */
export function waysOf(load: Load, importer: string, mount: Mount): Rules[] {
  const rules = rulesFor(load);
  const byPath = { ...rules, ignoresExports: true };
  if (THROUGH_MODULES.test(load.text)) return [load.language === null ? { ...byPath, mainFields: [] } : byPath];
  if (MARKER.test(load.text) || load.as === 'code') return [rules];
  // A preprocessor may be given node_modules as a folder to search.
  const mayGoByPath =
    rules !== STYLES.css || BY_PATH_ALONE.some((tool) => mount.packageSeenFrom(posix.dirname(importer), tool));
  return mayGoByPath && packageNameOf(load.text) !== load.text ? [rules, byPath] : [rules];
}

export function resolveLoad(mount: Mount, importer: string, load: Load, rules: Rules): Resolution {
  return resolveModule(mount, importer, specifierOf(load), rules);
}

/** Follows every load from one sheet. Without `entersPackages` it keeps to the project's own. */
export function sheetsFrom(mount: Mount, entry: string, entersPackages: boolean): Sheets {
  const sheets: Sheets = { texts: new Map([[entry, mount.read(entry) ?? '']]), missing: new Set() };
  for (const [path, text] of sheets.texts) {
    for (const load of loadsIn(text, path)) {
      if (load.as !== 'sheet' || load.isOptional || NO_FILE.test(load.text)) continue;
      const rules = rulesFor(load);
      const found = [
        resolveModule(mount, path, `./${load.text}`, rules),
        ...(entersPackages ? [rules, { ...rules, ignoresExports: true }] : []).map((way) =>
          resolveLoad(mount, path, load, way),
        ),
      ].find((one) => one.kind === 'file');
      if (!found) sheets.missing.add(load.text);
      else if (!sheets.texts.has(found.path) && (entersPackages || !mount.packageAt(found.path)))
        sheets.texts.set(found.path, mount.read(found.path) ?? '');
    }
  }
  return sheets;
}

function rulesFor({ as, language }: Load): Rules {
  if (as !== 'sheet') return BUNDLER;
  if (language === 'scss' || language === 'sass') return STYLES.sass;
  return language === 'less' ? STYLES.less : language?.startsWith('styl') ? STYLES.stylus : STYLES.css;
}
