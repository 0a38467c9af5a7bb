import type { Workspace } from '../workspace.ts';
import { type ConfigOutcome, type Pair, isCompatible } from './versions.ts';

const STYLESHEETS = ['css', 'scss', 'sass', 'less', 'styl'];

/**
 * A bundler's loader writes the module that an import of a stylesheet or an image gets. A new major may give that
 * module other exports, which only a build would show. A loader is named after the files that it takes.
 */
export function holdLoaderOutput({ job, mounts }: Workspace, { before, after }: Pair): ConfigOutcome[] {
  const [, kind] = /(?:^|\/)(\w+)-(?:\w+-)*loader$/.exec(after.root.name) ?? [];
  if (kind === undefined || isCompatible(before.root.version, after.root.version)) return [];
  // The compiler checks what code and components export.
  if (/^(?:[cm]?[jt]sx?|vue|svelte|json)$/.test(kind)) return [];
  const extensions = (kind === 'css' ? STYLESHEETS : [kind]).join('|');
  const takesValues = new RegExp(String.raw`(?:\bfrom|=\s*require\()\s*['"][^'"\n]+\.(?:${extensions})['"]`);
  const file = job.files.find((path) => takesValues.test(mounts.before.read(path) ?? ''));
  return file ? [{ open: [`what ${mounts.before.withoutLocations(file)} imports through it`], isFamiliar: true }] : [];
}

/** A bundler can put a module behind a free name in every file. */
export function holdProvided({ before, after }: Pair): ConfigOutcome[] {
  const isKept = isCompatible(before.root.version, after.root.version);
  return isKept ? [] : [{ open: ['what other files do with it as a global'], isFamiliar: true }];
}
