import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { objectOf } from '../../host/json.ts';
import type { Change } from '../change.ts';
import type { Site } from '../findings.schema.ts';
import type { Workspace } from '../workspace.ts';
import { type Build, siteOf } from './builds.ts';
import type { Diagnosis } from './tsc.ts';

/** An option, or its value, is unknown, deprecated or removed. */
const REFUSED = [5023, 5025, 5101, 5102, 5103, 5107, 5108, 6046];
/** This error names the missing option, and not the options that require it. */
const NEEDS_ROOT_DIR = { code: 5011, options: ['outFile', 'outDir', 'declarationDir'] };

export interface OptionError {
  sites: Site[];
  /** The option that the error is reported at, if any. */
  option?: string;
  change?: Change;
}

/** Where the option that an error names is set: in a command, or else in the chain of configs. */
export function optionErrorOf(workspace: Workspace, build: Build, error: Diagnosis): OptionError {
  const quoted = [...error.message.matchAll(/'(?:--)?(\w+)(?:=([^']*))?'/g)];
  const names = error.code === NEEDS_ROOT_DIR.code ? NEEDS_ROOT_DIR.options : quoted.map(([, name = '']) => name);
  const isRefused = REFUSED.includes(error.code);
  const value = quoted[0]?.[2] ?? null;
  for (const option of error.code === 5103 ? ['ignoreDeprecations'] : names) {
    const flags = flagSites(build, option);
    const sites = flags.length > 0 ? flags : keySites(workspace, build.config, ['compilerOptions', option]);
    if (sites.length === 0) continue;
    const name = flags.length > 0 ? `--${option}` : option;
    const change: Change =
      flags.length > 0 && value === null && error.code !== 6046
        ? { kind: 'flag-removed', name, owner: 'tsc', throws: error.message }
        : { kind: 'setting-refused', name, value, throws: error.message };
    return { sites, option, change: isRefused ? change : undefined };
  }
  return { sites: homeOf(workspace, build) };
}

/** Where an option that is not set would go. */
export function homeOf(workspace: Workspace, build: Build): Site[] {
  const own = build.config && keyIn(workspace, build.config, ['compilerOptions']);
  return [own || siteOf(build.uses[0])];
}

function flagSites({ uses }: Build, option: string): Site[] {
  const forms = [`--${option}`, ...(/^(?:target|module)$/.test(option) ? [`-${option[0]}`] : [])];
  return uses.flatMap((use) => {
    const word = use.command?.words.find(({ text }) => forms.some((one) => one.toLowerCase() === text.toLowerCase()));
    return word ? { ...siteOf(use), ...word.at } : [];
  });
}

/** If a package's config sets the key, the error is reported at the `extends` that includes it. */
export function keySites(workspace: Workspace, config: string | undefined, key: string[]): Site[] {
  const paths = config ? workspace.configs.tsconfigsAfter.at(config).chain.map(({ path }) => path) : [];
  const isOwn = (path: string): boolean => !workspace.mounts.after.packageAt(path);
  const index = paths.findLastIndex((path) => keyIn(workspace, path, key));
  if (index < 0) return [];
  const sites = paths
    .slice(index)
    .flatMap((path, step) => (isOwn(path) && keyIn(workspace, path, step === 0 ? key : ['extends'])) || []);
  return sites.slice(0, 1);
}

function keyIn(workspace: Workspace, path: string, key: string[], via: Site['via'] = 'config'): Site | undefined {
  const tree = parseTree(workspace.mounts.after.read(path) ?? '');
  const property = tree && findNodeAtLocation(tree, key)?.parent;
  return property && { ...workspace.siteAt(path, property.offset), via };
}

/** The line of a workspace's manifest, or else of the root's, that declares a package. */
export function declarationOf(workspace: Workspace, folder: string, name: string): Site | undefined {
  const fields = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
  const mount = workspace.mounts.after;
  for (const home of [folder, mount.layout.root]) {
    const field = fields.find((one) => Object.hasOwn(objectOf(mount.manifestIn(home)?.[one]), name));
    if (field) return keyIn(workspace, `${home}/package.json`, [field, name], 'manifest');
  }
  return undefined;
}
