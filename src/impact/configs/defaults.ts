import { posix } from 'node:path';
import { TOOLS } from '../../usage/tooling/tools.ts';
import type { Symptom } from '../detection.ts';
import { type ConfigUse, type Entry, siteOf } from './entries.ts';
import type { PackageText } from './package-text.ts';
import { type ConfigOutcome, type Pair, type Versions, signAt } from './versions.ts';

const VALUE = String.raw`(?:(['"])([\w./@-]+)\3|(true|false|!0|!1|\d+))\s*[,}]`;
const DEFAULTS_FILE = /^default(?:s|[-_]?(?:config|options))\.(?:[cm]?js|json)$/i;
/** A key of the outermost object in a file of defaults. */
const IN_DEFAULTS = new RegExp(String.raw`^(?: {2}|\t)(['"]?)(\w{4,})\1: ${VALUE}`, 'gm');
/** An option's row in a table, where that also gives its type. */
const IN_TABLE = new RegExp(
  String.raw`(['"]?)\b(\w{4,})\1: ?\{[^{}]{0,300}\btype: [^{}]{0,300}?\bdefault: ${VALUE}`,
  'g',
);

/** A default that is written with its history. The last one holds. */
const HISTORY = /\bdefault: ?\[(?:\s*\{\s*since: ?"[\d.]+",\s*value: ?([^\s{}]+)\s*\},?)+\s*\]/g;

/** The settings that a tool's config leaves out, and whose default is another in the new version. */
export function holdDefaults({ before, after }: Pair, use: ConfigUse, entries: Entry[]): ConfigOutcome[] {
  const [old, fresh] = [defaultsOf(before), defaultsOf(after)];
  return [...fresh].flatMap(([name, now]) => {
    const was = old.get(name);
    if (!was || !now || was.value === now.value || entries.some(({ path }) => path.includes(name))) return [];
    const change = { kind: 'default-changed', name, was: was.value, now: now.value } as const;
    const proof = `The project does not set ${name}, whose default is now ${now.value} (${now.file}).`;
    return signAt(siteOf(use), 'possible', change, proof);
  });
}

/** A test runner or a formatter that a script runs with no config at all takes every default. */
export function defaultsWithoutConfig(versions: Versions): Symptom[] {
  const { job, mounts } = versions.workspace;
  return TOOLS.filter(({ judges, globalsFrom }) => judges || globalsFrom).flatMap(({ name }) => {
    const uses = job.tooling.filter((use) => use.name === name);
    const run = uses.find(({ command }) => command);
    if (!run || uses.some(({ by, isOwn, file }) => by === 'config' && isOwn && !file.endsWith('ignore'))) return [];
    const pair = versions.acrossMajor(run.file, name);
    if (!pair) return [];
    // A linter does not run without a config, so its own lies elsewhere.
    if (pair.before.filesOf().some((path) => path.includes('/rules/'))) return [];
    const commands = uses.map(({ file }) => mounts.before.read(versions.workspace.pathOf(file))).join();
    return holdDefaults(pair, run, [])
      .flatMap(({ signs = [] }) => signs)
      .filter(({ change }) => !commands.includes(`--${change.name}`))
      .map((sign) => ({ ...sign, target: run.target, sites: [{ ...siteOf(run), via: 'script' as const }] }));
  });
}

/** The default of each setting. Null for a name that has several different ones. */
function defaultsOf(text: PackageText): Map<string, { value: string; file: string } | null> {
  const defaults: ReturnType<typeof defaultsOf> = new Map();
  for (const path of text.parts.flatMap((part) => text.filesOf(part))) {
    const isDefaults = DEFAULTS_FILE.test(posix.basename(path));
    const code = isDefaults ? (text.mount.read(path) ?? '') : text.codeOf(path);
    if (!isDefaults && !code.includes('default: ')) continue;
    for (const [, , name = '', , string, other = ''] of code
      .replace(HISTORY, 'default: $1')
      .matchAll(isDefaults ? IN_DEFAULTS : IN_TABLE)) {
      const value = string ?? { '!0': 'true', '!1': 'false' }[other] ?? other;
      const known = defaults.get(name);
      if (known === undefined) defaults.set(name, { value, file: text.mount.withoutLocations(path) });
      else if (known?.value !== value) defaults.set(name, null);
    }
  }
  return defaults;
}
