import { readTextFile } from '../../host/files.ts';
import { type JsonObject, jsonOrNull, malformed, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import {
  type BuildOptions,
  type BuildRules,
  type InstalledPackage,
  WORKSPACE_SCRIPTS,
  fromRecord,
  isOn,
  namesPackage,
} from '../build-rules.ts';
import { parseYamlObject } from '../yaml.ts';
import { readPnpmConfig, valueOf } from './config.ts';
import { readUserConfig, readVariables } from './user-config.ts';

const RECORD = 'node_modules/.modules.yaml';

export function pnpmBuilds({ root, major, npmrc }: BuildOptions): BuildRules {
  const config = readPnpmConfig(root);
  const [variables, user] = [readVariables([major]), readUserConfig([major])];
  const setting = (name: string): unknown => variables[name] ?? valueOf(config, name) ?? user[name];
  const isOff = isOn(setting('ignoreScripts') ?? (major <= 10 && npmrc['ignore-scripts']));
  const record = fromRecord(() => {
    const file = readTextFile(root.directory, RECORD, LIMITS.lockBytes);
    return file && parseYamlObject(file);
  });

  function allows(installed: InstalledPackage): boolean {
    if (isOn(setting('dangerouslyAllowAllBuilds'))) return true;
    const isAmong = (entries: string[]): boolean => entries.some((entry) => namesPackage(entry, installed));
    const decided = Object.entries(objectOf(setting('allowBuilds')));
    const answering = (answer: boolean): string[] => decided.filter(([, is]) => is === answer).map(([entry]) => entry);
    const [only, never] = [setting('onlyBuiltDependencies'), setting('neverBuiltDependencies')];
    const path = stringOf(setting('onlyBuiltDependenciesFile'));
    const inFile = path === null ? [] : namesInFile(root.directory, path);
    if (isAmong([...answering(false), ...stringsOf(never)])) return false;
    const needsEntry = only !== undefined || path !== null || decided.length > 0 || (major >= 10 && !never);
    return !needsEntry || isAmong([...answering(true), ...stringsOf(only), ...inFile]);
  }

  const rebuild = ['rebuild', ...(root.manifests.size > 1 ? ['--recursive'] : [])];
  return {
    workspaceScripts: isOff ? [] : WORKSPACE_SCRIPTS,
    allows: (installed) => !isOff && allows(installed),
    record: RECORD,
    hasRun: (installed) => record && !isWaiting(record, installed, [...root.manifests.keys()]),
    // From pnpm 11 only `--pending` reaches the workspaces' own scripts.
    rebuild: major >= 11 ? [rebuild, [...rebuild, '--pending']] : [rebuild],
  };
}

/** The file may lie in a package that is not installed yet. */
function namesInFile(directory: string, path: string): string[] {
  const names = jsonOrNull(readTextFile(directory, path)?.text ?? '[]');
  if (!Array.isArray(names)) throw malformed(path, 'it must hold a JSON list of package names');
  return stringsOf(names);
}

/** An entry is a workspace's path, or `name@version` with its peers in brackets. */
function isWaiting(record: JsonObject, installed: InstalledPackage | null, workspaces: string[]): boolean {
  const entries = [...stringsOf(record.pendingBuilds), ...stringsOf(record.ignoredBuilds)];
  return entries.some((entry) =>
    workspaces.includes(entry) ? !installed : installed && namesPackage(entry.replace(/^\/|\(.*/g, ''), installed),
  );
}
