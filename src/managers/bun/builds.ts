import { stringsOf } from '../../host/json.ts';
import { type BuildOptions, type BuildRules, WORKSPACE_SCRIPTS, isOn } from '../build-rules.ts';
import { readInstallTable } from './bunfig.ts';

export async function bunBuilds({ root, npmrc, ask }: BuildOptions): Promise<BuildRules> {
  const isOff = isOn((await readInstallTable(root.directory)).ignoreScripts ?? npmrc['ignore-scripts']);
  const lists = [...root.manifests.values()].map(({ data }) => data.trustedDependencies).filter(Array.isArray);
  let printed: Promise<string | null> | undefined;

  /** A list of the project's own replaces the one that is compiled into Bun. */
  async function isTrusted(name: string): Promise<boolean> {
    if (lists.length > 0) return lists.flatMap(stringsOf).includes(name);
    const text = await (printed ??= ask(['pm', 'default-trusted']));
    return text === null || text.split('\n').some((line) => line.trim() === `- ${name}`);
  }

  return {
    workspaceScripts: isOff ? [] : WORKSPACE_SCRIPTS,
    allows: ({ name }) => !isOff && isTrusted(name),
    record: null,
    hasRun: () => null,
    rebuild: [['install', '--frozen-lockfile', '--force']],
  };
}
