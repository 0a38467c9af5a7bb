import { type JsonObject, stringsOf } from '../../../host/json.ts';
import type { InstallOptions, ManagerCall } from '../../resolver.ts';
import { readBerryRc } from './rc.ts';
import { hasFeature, lockFormatIn } from './releases.ts';

export function frozenInstall({ root, managerVersion, runScripts, offline, registry }: InstallOptions): ManagerCall {
  const rc = readBerryRc(root.directory);
  return {
    args: ['install', '--immutable', ...(runScripts ? [] : ['--mode=skip-build'])],
    env: {
      ...withoutMigration(lockFormatIn(root.directory), managerVersion, rc),
      ...(offline ? { YARN_ENABLE_NETWORK: '0', YARN_ENABLE_OFFLINE_MODE: '1' } : {}),
      ...(registry === null ? {} : withRegistry(registry, rc)),
    },
  };
}

/** A newer release raises the lock's format, and writes its old defaults into the rc unless they are set already. */
function withoutMigration(format: string | null, version: string, rc: JsonObject): Record<string, string> {
  if (format === null) return {};
  const env: Record<string, string> = { YARN_LOCKFILE_VERSION_OVERRIDE: format };
  if (Number(format) < 9 && hasFeature(version, 'gitApproval')) {
    if (rc.enableScripts === undefined) env.YARN_ENABLE_SCRIPTS = '1';
    if (rc.approvedGitRepositories === undefined) env.YARN_APPROVED_GIT_REPOSITORIES = '**';
  }
  if (Number(format) < 10 && hasFeature(version, 'defaultAgeGate') && rc.npmMinimalAgeGate === undefined) {
    env.YARN_NPM_MINIMAL_AGE_GATE = '0';
  }
  return env;
}

function withRegistry(registry: string, rc: JsonObject): Record<string, string> {
  const { protocol, hostname } = new URL(registry);
  const whitelist = [...stringsOf(rc.unsafeHttpWhitelist), hostname].join(',');
  return {
    YARN_NPM_REGISTRY_SERVER: registry,
    ...(protocol === 'http:' ? { YARN_UNSAFE_HTTP_WHITELIST: whitelist } : {}),
  };
}
