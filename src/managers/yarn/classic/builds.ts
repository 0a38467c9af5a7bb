import { readTextFile } from '../../../host/files.ts';
import { parseJsonObject, stringsOf } from '../../../host/json.ts';
import { LIMITS } from '../../../host/limits.ts';
import { type BuildOptions, type BuildRules, WORKSPACE_SCRIPTS, fromRecord, isOn } from '../../build-rules.ts';
import { RECORD } from './installed.ts';
import { readClassicRc } from './rc.ts';

export function classicBuilds({ root: { directory }, npmrc }: BuildOptions): BuildRules {
  const rc = readClassicRc(directory);
  const isOff = isOn(
    rc['--install.ignore-scripts'] ?? rc['--ignore-scripts'] ?? rc['ignore-scripts'] ?? npmrc['ignore-scripts'],
  );
  // The record has the flags of the last install, and nothing on single packages.
  const hasRun = fromRecord(() => {
    const file = readTextFile(directory, RECORD, LIMITS.lockBytes);
    return file && !stringsOf(parseJsonObject(file).flags).includes('ignoreScripts');
  });
  return {
    workspaceScripts: isOff ? [] : WORKSPACE_SCRIPTS,
    allows: () => !isOff,
    record: RECORD,
    hasRun: () => hasRun,
    rebuild: [['install', '--frozen-lockfile', '--force']],
    stores: ['.pnp/unplugged'],
    stateFiles: ['.pnp.js'],
  };
}
