import { isDeepStrictEqual } from 'node:util';
import { groupBy, remembered } from '../../host/collections.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { buildsOf } from './builds.ts';

/** A `tsc` command that compiles some files in another way than the config that is nearest to them. */
export interface OtherBuild {
  /** How a person knows it. */
  label: string;
  config: Config;
  files: string[];
}

/** These options only say what is written where, or how the run is shown. */
const OF_OUTPUT =
  /^(?:out|rootDir$|declaration(?:Dir|Map)|emit(?:BOM|DeclarationOnly)|noEmit(?:OnError|Helpers)|(?:inline)?source(?:Map|s|Root)|mapRoot|newLine|removeComments|stripInternal|tsBuildInfoFile|configFilePath|pretty|watch|preserve(?:WatchOutput|ConstEnums)|list|explainFiles|(?:extended)?diagnostics|locale)/i;

const commanded = new WeakMap<Workspace, Config[]>();
const others = new WeakMap<Workspace, OtherBuild[]>();

/** Libraries often have several, such as a stricter one for a release, or one for each module format. */
export function otherBuildsOf(workspace: Workspace): OtherBuild[] {
  return remembered(others, workspace, () => {
    const { configs, imports, job } = workspace;
    const builds = commandedConfigs(workspace).map((config) => {
      const loaded = new Set(config.files);
      for (const file of loaded) for (const imported of imports.files.get(file) ?? []) loaded.add(imported);
      const byNearest = groupBy(
        [...imports.packages.keys()].filter((file) => loaded.has(file)),
        (file) => configs.of(file),
      );
      const files = [...byNearest].flatMap(([nearest, own]) => (nearest.path && !covers(nearest, config) ? own : []));
      const label = ['tsc -p', config.path, ...(config.flags ?? [])].join(' ').replaceAll(`${job.project}/`, '');
      return { label, config, files };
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
  const own = config.flags?.length ? [] : commandedConfigs(workspace).filter(({ path }) => path === config.path);
  return !config.options.skipLibCheck && own[0] && own.every(({ options }) => options.skipLibCheck) ? own[0] : config;
}

function commandedConfigs(workspace: Workspace): Config[] {
  return remembered(commanded, workspace, () =>
    buildsOf(workspace, workspace.job.compilerCommands).flatMap(({ config, flags, files }) =>
      config && !files ? workspace.configs.builtBy(config, flags) : [],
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
    Boolean(first.writesDeclarations || !second.writesDeclarations) &&
    Boolean(!first.options.skipLibCheck || second.options.skipLibCheck) &&
    isDeepStrictEqual(checksOf(first), checksOf(second))
  );
}
