import { objectOf } from '../../host/json.ts';
import { entriesOf, filesAt } from '../../modules/resolve.ts';
import { ANY_TOOL, BUNDLER, type Rules, rulesOf } from '../../modules/rules.ts';
import { listedTool } from '../../usage/tooling/tools.ts';

import type { Side } from '../job.ts';
import { isStub } from '../runtime/executions.ts';
import { supportOf } from '../runtime/load-changes.ts';
import { isEsModule } from '../runtime/node-rules.ts';
import { topLevelAwaitIn } from '../runtime/top-level-await.ts';
import { memberOf, thrownMessageOf } from '../symbolic/observe/attempt.ts';

import { Thrown } from '../symbolic/values.ts';
import { type ConfigUse, siteOf } from './entries.ts';
import type { PackageText } from './package-text.ts';
import { type Shared, addedRules, reshaping } from './shared-rules.ts';
import {
  type ConfigOutcome,
  type Interpreted,
  type Pair,
  type Versions,
  isCompatible,
  mainOf,
  offers,
  signAt,
} from './versions.ts';

/** `key` is the nearest key above the name. */
type Load = NonNullable<ConfigUse['load']> & { key: string };

const REQUIRE = rulesOf('require');
/** Hosts differ in how they look for a file, so it is gone only where none of these finds it. */
const WAYS: Rules[] = [REQUIRE, rulesOf('import'), BUNDLER, ANY_TOOL];
/** The keys whose modules the host runs. Under other keys a module is only bundled, copied or compiled against. */
const RUN_BY_HOST =
  /plugin|preset|extends|parser|loader|^use$|transform$|environment|reporter|runner|require|formatter|syntax|resolver/i;
const IMPORTS_ANY = /\bimport\((?!\s*['"][^'"]*['"]\s*\))/;

/** Loads what a config names from both versions, as `host` would. */
export function holdLoad(
  versions: Versions,
  pair: Pair,
  use: ConfigUse,
  load: Load,
  host: PackageText | undefined,
): ConfigOutcome {
  const { specifier, config, key } = load;
  const [was, now] = [fileOf(pair.before, use.name, specifier), fileOf(pair.after, use.name, specifier)];
  const sign = signAt.bind(null, siteOf(use));
  const unloadable = { kind: 'module-unloadable', name: specifier } as const;
  if (!was) return { open: [specifier] };
  if (!now) {
    // A tool that reads styles or data may pass over `exports`, and a bare name may stand for a command.
    const isThere =
      specifier === use.name ||
      filesAt(pair.after.mount, pair.after.folder + specifier.slice(use.name.length), ANY_TOOL).length > 0;
    const isSure = !isThere || (specifier !== use.name && /\.[cm]?js$/.test(was.path));
    const cause = isThere ? 'the new package.json does not offer it' : 'the new version has no such file';
    return sign(isSure ? 'breaking' : 'possible', unloadable, `${specifier} loads today, and ${cause}.`);
  }
  if (!/\.[cm]?js$/.test(now.path) || use.tool === 'typescript' || load.isMock) return {};

  const isRun = RUN_BY_HOST.test(key);
  const module = versions.interpret('after', now.path);
  const today = (): Interpreted | undefined => versions.interpret('before', was.path);
  const refusal = refusalOf(module);
  if (refusal !== undefined && (isRun || specifier !== use.name) && refusalOf(today()) === undefined)
    return sign(
      isRun ? 'breaking' : 'possible',
      { ...unloadable, throws: refusal },
      `${specifier} loads today, and the new version only throws "${refusal}".`,
    );

  const isRequired = (side: Side, { path, way }: typeof was): boolean =>
    way === REQUIRE && !isEsModule(pair[side].mount, path);
  const open: string[] =
    module && (!specifier.includes('?') || isCompatible(pair.before.root.version, pair.after.root.version))
      ? []
      : [specifier];
  if (
    isRequired('before', was) &&
    !isRequired('after', now) &&
    !(host && isEsModule(host.mount, `${host.folder}/index.js`))
  ) {
    const requires =
      listedTool(use.tool ?? '')?.requiresIn?.test(use.file) ??
      (host && !host.find('import(', IMPORTS_ANY) && host.isWhole);
    const { node } = versions.workspace.job;
    const never = now.way !== REQUIRE || (module && topLevelAwaitIn(module.host, module.source));
    const support = never ? 'none' : supportOf(node);
    const limit = never
      ? 'which no Node can do with this one'
      : `which throws before Node 20.19 and 22.12${node ? `; the project's ${node.source} says ${node.range}` : ''}`;
    const proof = `It is an ES module now, and ${use.tool} loads it with require(), ${limit}.`;
    if (isRun && requires && support !== 'all')
      return sign(
        support === 'none' ? 'breaking' : 'possible',
        { kind: 'module-format', name: specifier, now: 'es-module' },
        proof,
      );
    open.push(specifier);
  }
  const old = /extends/.test(key) ? today() : undefined;
  const own = pair.before.mount.read(versions.workspace.pathOf(use.file)) ?? '';
  const shared = old && module && { before: configOf(old, config), after: configOf(module, config) };
  const reshaped = shared && reshaping(shared);
  if (reshaped) {
    const change = {
      kind: 'setting-refused',
      name: key,
      value: config ? `${specifier}/${config}` : specifier,
    } as const;
    // Of the two kinds of config file, only the one that loads with require() is known to refuse the other's form.
    return sign(listedTool(use.tool ?? '')?.requiresIn?.test(use.file) ? 'breaking' : 'possible', change, reshaped);
  }
  const signs = shared ? addedRules(config ? `${specifier}/${config}` : specifier, shared, own, siteOf(use)) : [];
  if (config === undefined) return { signs, open };
  const isOffered = offers(module, 'configs', config);
  if (isOffered !== false || !offers(today(), 'configs', config)) return { signs, open: isOffered ? open : [config] };
  const change = { kind: 'export-removed', name: config, module: specifier, path: `configs.${config}` } as const;
  return sign('breaking', change, `Today's ${specifier} has the config ${config}, and the new one has not.`);
}

function configOf(module: Interpreted, name: string | undefined): Shared {
  const { machine: m } = module;
  return { ...module, value: name ? memberOf(m, memberOf(m, mainOf(module), 'configs'), name) : mainOf(module) };
}

/**
 * For a package that was only installed as another's dependency, and that leaves the lock. `written` is its name in the
 * config.
 */
export function holdLost(use: ConfigUse, written: string, host: PackageText | undefined): ConfigOutcome {
  const { name, tool = use.target } = use;
  // A plain word, or a short name that the host still knows, may be something built in.
  const mayBeBuiltIn = !/[/-]/.test(name) || (!written.includes(name) && host?.spells(written) && !host.spells(name));
  const proof = `${name} is installed today, and the planned lock puts it within reach of neither the project nor ${tool}.`;
  // An estimate lacks the peers that a manager would add.
  const mayBePeer =
    host?.mount.layout.isEstimated &&
    host.parts.some((one) => name in objectOf(host.mount.manifestIn(host.mount.folderOf(one))?.peerDependencies));
  const isSure = !mayBeBuiltIn && !mayBePeer;
  return signAt(
    siteOf(use),
    isSure ? 'breaking' : 'possible',
    { kind: 'dependency-missing', name, was: 'bundled' },
    proof,
  );
}

function fileOf(
  { mount, folder }: PackageText,
  name: string,
  specifier: string,
): { path: string; way: Rules } | undefined {
  const [, inside] = specifier.split(`node_modules/${name}`);
  for (const way of WAYS) {
    const [path] =
      inside === undefined
        ? (entriesOf(mount, folder, `.${specifier.slice(name.length).replace(/\?.*/, '')}`, way) ?? [])
        : filesAt(mount, folder + inside, way);
    if (path) return { path, way };
  }
  // A path can name a folder, or the files of one.
  const path = inside === undefined ? undefined : folder + inside.replace(/\/[^/]*[*{].*|\/$/, '');
  return path && mount.kindOf(path) === 'directory' ? { path, way: ANY_TOOL } : undefined;
}

/** The message of a module that throws as it loads, or that is a function which does nothing else. */
function refusalOf(module: Interpreted | undefined): string | undefined {
  if (!module) return undefined;
  const { machine, source } = module;
  try {
    if (isStub(mainOf(module))) machine.call(mainOf(module), undefined, []);
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    return thrownMessageOf(machine, error);
  }
  const thrown = machine.observer.stubs.get(source);
  return thrown?.at && thrownMessageOf(machine, thrown);
}
