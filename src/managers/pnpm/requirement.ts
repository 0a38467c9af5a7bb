import Range from 'semver/classes/range.js';
import intersects from 'semver/ranges/intersects.js';
import type { ManagedRoot } from '../manager.ts';
import { libcSuffix } from '../resolver-environment.ts';
import type { ProgramRequirement } from '../resolver.ts';
import { declaredRanges, hasSettings } from './majors.ts';
import { configOf } from './settings.ts';

/** 10 is the last that changes nothing in an older lock. 11 comes last because it alone needs Node 22. */
const BY_PREFERENCE = [10, 12, 9, 11];

/** Each major has its own switch against fetching the version in `packageManager`. */
export const NO_VERSION_SWITCH = {
  npm_config_manage_package_manager_versions: 'false',
  npm_config_package_manager_strict: 'false',
  pnpm_config_pm_on_fail: 'ignore',
};

export function requirement(root: ManagedRoot): ProgramRequirement {
  const { majors, workspace } = configOf(root);
  const declared = declaredRanges(root.manifests.get('.')?.data ?? {});
  const rangeOf = (major: number): string =>
    declared.reduce(narrowed, major === 10 && hasSettings(workspace) ? '^10.5.0' : `${major}.x`);
  const major = BY_PREFERENCE.find((candidate) => majors.includes(candidate)) ?? Math.max(...majors);
  return {
    command: 'pnpm',
    accepts: majors.map(rangeOf).join(' || '),
    preferred: root.pinnedVersion ?? rangeOf(major),
    env: NO_VERSION_SWITCH,
    distribution: distributionOf(major),
  };
}

/** pnpm refuses to run outside the range in `engines`. */
function narrowed(range: string, limit: string): string {
  const alternatives = new Range(limit).set.map((comparators) => comparators.join(' '));
  const fitting = alternatives.find((alternative) => intersects(range, alternative));
  return fitting ? `${range} ${fitting}` : range;
}

function distributionOf(major: number): ProgramRequirement['distribution'] {
  if (major <= 11) return { packageName: 'pnpm', entry: major === 11 ? 'bin/pnpm.mjs' : 'bin/pnpm.cjs', native: false };
  const { platform, arch } = process;
  const entry = platform === 'win32' ? 'pnpm.exe' : 'pnpm';
  return { packageName: `@pnpm/exe.${platform}-${arch}${libcSuffix()}`, entry, native: true };
}
