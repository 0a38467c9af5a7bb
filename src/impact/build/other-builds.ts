import { isDeepStrictEqual } from 'node:util';
import { groupBy, remembered } from '../../host/collections.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { isStricter } from '../source/compiler-options.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { buildsOf, isNamedAsBuild } from './builds.ts';

/** A `tsc` command or a config that compiles some files in another way than the config that is nearest to them. */
export interface OtherBuild {
  /** How a person knows it. */
  label: string;
  config: Config;
  files: string[];
  /** It runs in a folder that is not known, and so may build something else. */
  isGuess?: boolean;
}

type Commanded = Pick<OtherBuild, 'config' | 'isGuess'>;

/** These options only say what is written where, or how the run is shown. */
const OF_OUTPUT =
  /^(?:out|rootDir$|declaration(?:Dir|Map)|emit(?:BOM|DeclarationOnly)|noEmit(?:OnError|Helpers)|(?:inline)?source(?:Map|s|Root)|mapRoot|newLine|removeComments|stripInternal|tsBuildInfoFile|configFilePath|pretty|watch|preserve(?:WatchOutput|ConstEnums)|list|explainFiles|(?:extended)?diagnostics|locale)/i;

const commanded = new WeakMap<Workspace, Commanded[]>();
const others = new WeakMap<Workspace, OtherBuild[]>();

/** Libraries often have several, such as a stricter one for a release, or one for each module format. */
export function otherBuildsOf(workspace: Workspace): OtherBuild[] {
  return remembered(others, workspace, () => {
    const { configs, imports, job } = workspace;
    const run = commandedConfigs(workspace);
    const own = new Set(job.files);
    // A config that no command names may still be built by a tool. Most only differ in their globals or modules.
    const idle = configs.nearby.filter(
      ({ path = '', files }) =>
        isNamedAsBuild(path) &&
        !run.some(({ config }) => config.path === path) &&
        [...files].some((file) => own.has(file) && configs.of(file).path === path),
    );
    const builds = [...run, ...idle.map((config): Commanded => ({ config }))].map(({ config, isGuess }) => {
      // Of a project that it references, the compiler only reads the declarations.
      const referenced = configs.withReferences(config.path ?? '', []).slice(1);
      const isOwn = (file: string): boolean =>
        isTypeScriptFile(file) && !referenced.some(({ files }) => files.has(file));
      const { listsFiles } = configs.tsconfigs.at(config.path ?? '');
      const isMeant = (file: string): boolean => !idle.includes(config) || listsFiles || configs.of(file) === config;
      const loaded = new Set([...config.files].filter(isMeant));
      for (const file of loaded)
        for (const imported of imports.files.get(file)?.filter(isOwn) ?? []) loaded.add(imported);
      const byNearest = groupBy(
        [...imports.packages.keys()].filter((file) => loaded.has(file)),
        (file) => configs.of(file),
      );
      const isCovered = (nearest: Config): boolean =>
        idle.includes(config)
          ? !nearest.path || !isStricter(config, nearest)
          : Boolean(nearest.path) && covers(nearest, config);
      const files = [...byNearest].flatMap(([nearest, some]) => (isCovered(nearest) ? [] : some));
      const label = ['tsc -p', config.path, ...(config.flags ?? [])].join(' ').replaceAll(`${job.project}/`, '');
      return { label, config, files, isGuess };
    });
    return builds.filter(
      ({ config, files }, index) =>
        files.length > 0 &&
        !builds.slice(0, index).some((one) => covers(one.config, config) && String(one.files) === String(files)),
    );
  });
}

/** The config as its commands build it, if each of them skips the declarations of packages. */
export function withLibrariesSkipped(workspace: Workspace, config: Config): Config {
  const own = config.flags?.length
    ? []
    : commandedConfigs(workspace).flatMap((one) => (one.config.path === config.path ? one.config : []));
  return !config.options.skipLibCheck && own[0] && own.every(({ options }) => options.skipLibCheck) ? own[0] : config;
}

function commandedConfigs(workspace: Workspace): Commanded[] {
  return remembered(commanded, workspace, () =>
    buildsOf(workspace, workspace.job.compilerCommands).flatMap(
      ({ config: path, flags, files, isGuess, isBuildMode }) => {
        const configs = path && !files ? workspace.configs.withReferences(path, flags) : [];
        return configs.filter((config) => isBuildMode || config.path === path).map((config) => ({ config, isGuess }));
      },
    ),
  );
}

/** Whether the first config finds every error that the second does. */
function covers(first: Config, second: Config): boolean {
  const checksOf = ({ options, emits, interop }: Config): unknown[] => [
    Object.fromEntries(Object.entries(options).filter(([name]) => name !== 'skipLibCheck' && !OF_OUTPUT.test(name))),
    emits,
    interop,
  ];
  return (
    Boolean(!first.skipsChecks || second.skipsChecks) &&
    Boolean(first.writesDeclarations || !second.writesDeclarations) &&
    Boolean(!first.options.skipLibCheck || second.options.skipLibCheck) &&
    isDeepStrictEqual(checksOf(first), checksOf(second))
  );
}
