// What a program takes from the workspaces that pass a target on.
import { posix } from 'node:path';
import { stringOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { entriesOf } from '../../modules/resolve.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Unchecked } from '../detection.ts';
import { isStricter } from '../source/compiler-options.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import type { Compilation } from './compilation.ts';
import { withOwnSurroundings } from './foreign-source.ts';
import { rulesFor } from './foreseen-files.ts';
import type { TypedProgram } from './typed-program.ts';

/**
 * The source of other workspaces that this config compiles itself, and more strictly than their own does. An upgrade
 * can break it here alone.
 */
export function stricterGuestsOf(workspace: Workspace, config: Config, { files, mount }: TypedProgram): string[] {
  const { job, configs } = workspace;
  if (config.path === undefined || Object.keys(job.relays).length === 0) return [];
  const own = new Set(job.files);
  const foreign = files.filter((file) => isSource(file) && !own.has(file) && !mount.isInModules(file));
  const referenced = foreign.length > 0 ? configs.withReferences(config.path, []).slice(1) : [];
  const rules = { ...rulesFor(mount, config.path, config.options), extensions: ['.ts', '.tsx', '.d.ts'] };
  // The source of a built workspace only stands in for its declarations.
  const offersSource = (home: string): boolean => {
    const [entry] = entriesOf(mount, home, '.', rules) ?? [];
    return entry !== undefined && isSource(entry) && mount.realpath(entry) === entry;
  };
  return foreign.filter((file) => {
    const { home } = mount.originOf(file);
    const isRelayed = home !== undefined && Object.hasOwn(job.relays, stringOf(mount.manifestIn(home)?.name) ?? '');
    if (!isRelayed || mount.realpath(file) !== file || referenced.some((one) => one.files.has(file))) return false;
    if (!(configs.leads.has(file) || offersSource(home)) || !isStricter(config, configs.of(file))) return false;
    // With aliases that this config lacks, it does not compile here today either.
    const text = mount.read(file) ?? '';
    return withOwnSurroundings(workspace.mounts.before, file, text, config).startsWith(text);
  });
}

/** The imports of a workspace whose built declarations apm can't match to source. Those hold today's types, or none. */
export function unmatchedDeclarations({ workspace, programs: { after }, files }: Compilation): Unchecked[] {
  const { job, configs } = workspace;
  const { mount, checker } = after;
  return files.filter(isTypeScriptFile).flatMap((file) => {
    const requests = configs.leads.get(file)?.flatMap((lead) => lead.requests) ?? [];
    return requests.flatMap(({ name, specifier }): Unchecked | [] => {
      const mover = Object.hasOwn(job.relays, name) ? workspace.moverOf(job.relays[name]) : undefined;
      const home = mover && mount.packageSeenFrom(posix.dirname(file), name)?.folder;
      const start = home ? (mount.read(file) ?? '').search(importOf(specifier)) : -1;
      if (!mover || !home || start < 0) return [];
      const [found] = checker.getSymbolAtPosition(file, start)?.declarations ?? [];
      const isUnmatched = found
        ? isDeclarationFile(found.path) && mount.isBuilt(after.fileNamed(found.path))
        : /\.d\.[cm]?ts"/.test(JSON.stringify(mount.manifestIn(home))) && !posix.extname(specifier.slice(name.length));
      const message = `${name} uses it, and apm can't tell which source its declarations are built from.`;
      return isUnmatched ? { target: mover.target, reason: 'any', message, ...workspace.siteAt(file, start) } : [];
    });
  });
}

function importOf(specifier: string): RegExp {
  return new RegExp(`(?<=\\bfrom\\s*)['"]${literalPattern(specifier)}['"]`);
}

function isSource(file: string): boolean {
  return isTypeScriptFile(file) && !isDeclarationFile(file);
}
