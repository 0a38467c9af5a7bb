import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sortedBy } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import {
  type BuildOptions,
  type BuildRules,
  type InstalledPackage,
  WORKSPACE_SCRIPTS,
  fromRecord,
  isOn,
  namesPackage,
  scriptsAmong,
} from '../build-rules.ts';

/** npm records a rebuild nowhere but in its log, and many scripts leave no file. So the log goes where apm finds it. */
const LOGS = 'node_modules/.rebuild-logs';

export function npmBuilds(options: BuildOptions): BuildRules {
  const { root, major, npmrc } = options;
  const isOff = isOn(npmrc['ignore-scripts']);
  // `npm rebuild` never runs the root's `prepare`, and from npm 12 none of the root's scripts.
  const leftOut = scriptsAmong(major >= 12 ? WORKSPACE_SCRIPTS : ['prepare'], root.manifests.get('.')?.data);
  // `npm run install` runs the scripts before and after it as well.
  const named = leftOut.filter((name) => !leftOut.includes('install') || !/^p.+install$/.test(name));
  const flags = [...(isOff ? ['--ignore-scripts=false'] : []), `--logs-dir=${LOGS}`];
  return {
    workspaceScripts: isOff ? [] : WORKSPACE_SCRIPTS,
    allows: (installed) => !isOff && policyAllows(options, installed),
    record: LOGS,
    hasRun: (installed) => fromRecord(() => hasRebuilt(root.directory, installed)),
    rebuild: [['rebuild'], ...named.map((name) => ['run', name])].map((call) => [...call, ...flags]),
  };
}

/** npm 11 runs what `allowScripts` doesn't deny, and npm 12 only what it allows. */
function policyAllows({ root, major, npmrc }: BuildOptions, installed: InstalledPackage): boolean {
  if (major < 11 || isOn(npmrc['dangerously-allow-all-scripts'])) return true;
  const own = Object.entries(objectOf(root.manifests.get('.')?.data.allowScripts));
  const configured = String(npmrc['allow-scripts'] ?? '').split(',');
  const policy = own.length > 0 ? own : configured.map((entry) => [entry.trim(), true] as const);
  const answers = policy.filter(([entry]) => namesPackage(entry, installed)).map(([, answer]) => answer);
  return !answers.includes(false) && (major < 12 || answers.includes(true));
}

/** The log that ended last decides. It says nothing of a package that was installed after it. */
function hasRebuilt(directory: string, installed: InstalledPackage | null): boolean | null {
  const timeOf = (path: string): number => statSync(path).mtimeMs;
  const logs = readdirSync(join(directory, LOGS)).map((name) => join(directory, LOGS, name));
  const last = sortedBy(logs, timeOf).at(-1);
  if (!last || (installed && timeOf(join(directory, installed.folder, 'package.json')) > timeOf(last))) return null;
  return /^\d+ verbose exit 0\r?$/m.test(readFileSync(last, 'utf8'));
}
