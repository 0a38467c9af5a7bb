import { resolve } from 'node:path';
import { parse, stringify } from 'ini';
import { isInside, readTextFile } from '../../host/files.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { NpmConfig } from '../manager.ts';
import { networkFlags } from '../resolver-environment.ts';
import type { ManagerCall, Stage } from '../resolver.ts';

/** Settings that say where packages come from, or which are chosen. Any other might run a program or move a write. */
const RESOLUTION_SETTING =
  /^(?:\/\/|@[^:]+:registry$|fetch-|min-release-age|allow-(?:git|remote|file|directory)$|(?:registry|_auth|_authToken|proxy|https-proxy|noproxy|ca|cafile|cert|key|strict-ssl|maxsockets|legacy-peer-deps|strict-peer-deps|install-strategy|install-links|legacy-bundling|global-style|prefer-dedupe|tag|before|lockfile-version|format-package-lock|omit-lockfile-registry-resolved|replace-registry-host)$)/;

const PATH_SETTING = /(?:^|:)(?:cafile|certfile|keyfile)$/;

export function projectNpmrc(directory: string): NpmConfig {
  return parse(withoutBom(readTextFile(directory, '.npmrc')?.text ?? ''));
}

export function stageNpmrc(stage: Stage): void {
  const { directory } = stage.root;
  const settings = Object.entries(projectNpmrc(directory))
    .filter(([key]) => RESOLUTION_SETTING.test(key))
    .map(([key, value]) => [
      key,
      PATH_SETTING.test(key) && !/^[~$]/.test(String(value)) ? resolve(directory, String(value)) : value,
    ]);
  stage.write('.npmrc', stringify(Object.fromEntries(settings)));
}

// Flags outrank the user's npmrc and the environment, where the opposite of each may be set.
const LOCK_ONLY = [
  '--package-lock-only',
  '--package-lock',
  '--save',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--no-dry-run',
  '--no-global',
  '--no-engine-strict',
  '--no-update-notifier',
  '--no-color',
  '--no-json',
  '--location=project',
  '--git=git',
  '--loglevel=warn',
  '--logs-max=0',
  '--fetch-retry-mintimeout=500',
  '--fetch-retry-maxtimeout=5000',
];

export function lockOnlyCall(stage: Stage, command: string[], flags: string[]): ManagerCall {
  const args = [...command, ...LOCK_ONLY, ...formatFlags(stage), ...networkFlags(stage), ...flags];
  return { args, env: inheritedSettingsToDrop(stage) };
}

/**
 * Keeps the lock's format version, and whether it records tarball addresses. Format 4 needs no flag, and the flag
 * rejects it.
 */
function formatFlags(stage: Stage): string[] {
  const version = /"lockfileVersion":\s*([23])\b/.exec(stage.read(stage.lockfile) ?? '')?.[1];
  const fromRegistry = [...(stage.graph?.instances.values() ?? [])].filter(({ source }) => source === 'registry');
  const omitsAddresses = fromRegistry.every(({ resolved }) => resolved === null);
  return [
    ...(version ? [`--lockfile-version=${version}`] : []),
    ...(fromRegistry.length > 0 ? [`--omit-lockfile-registry-resolved=${omitsAddresses}`] : []),
  ];
}

/** Under `npm run` or `npx`, the environment carries that run's workspaces and paths into the project. */
function inheritedSettingsToDrop({ root }: Stage): Record<string, undefined> {
  const dropped = Object.entries(process.env).filter(
    ([name, value = '']) =>
      /^npm_config_(?:workspaces?|include.workspace.root|local.prefix)$/i.test(name) ||
      (/^npm_config_(?:cache|logs.dir|prefix)$/i.test(name) && isInside(root.directory, value)),
  );
  return Object.fromEntries(dropped.map(([name]) => [name, undefined]));
}
