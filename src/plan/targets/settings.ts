import satisfies from 'semver/functions/satisfies.js';
import type { Override, Patch } from '../../managers/manager.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import type { Blocker } from '../resolution.schema.ts';
import type { Choice } from './choice.ts';

/** The patch or the override that keeps a declared package where it is. */
export function heldBySetting({ root }: Baseline, choice: Choice): string | null {
  const { name, from, to } = choice;
  const patch = patchOf(root, choice);
  if (patch) return `${name}@${from} is patched by ${projectPath(root, patch.file)}`;
  const override = root.settings.overrides.find(
    (entry) =>
      entry.name === name && entry.reachesDirect && refuses(entry, to) && (!entry.scoped || !refuses(entry, from)),
  );
  return override ? describeOverride(root, override) : null;
}

/** Why the project's own patches and overrides rule a choice out. */
export function settingBlockers({ root, rows }: Baseline, choice: Choice, all: Choice[]): Blocker[] {
  const { name, from, to, declarations } = choice;
  const refuse = (message: string): Blocker[] => [blocker('unresolved-target', message, { package: name })];
  const patch = patchOf(root, choice);
  if (patch && from !== to) {
    return refuse(
      `${name}@${from} is patched by ${projectPath(root, patch.file)}. Remove the patch, or make one for ${to}, and plan again.`,
    );
  }

  const isTransitive = declarations.length === 0;
  const override = root.settings.overrides.find(
    (entry) => entry.name === name && !entry.scoped && (entry.reachesDirect || isTransitive),
  );
  if (!override || !refuses(override, to)) return [];
  const setting = describeOverride(root, override);
  if (isTransitive || parseSpecifier(name, override.range).kind !== 'registry')
    return refuse(`${setting}. Change or remove it, and plan again.`);

  const following = new Set(all.filter((other) => other.to === to).flatMap((other) => other.declarations));
  const left = rows
    .filter((row) => row.name === name)
    .flatMap((row) => row.declarations)
    .find((each) => !following.has(each));
  return left
    ? refuse(
        `${setting} for every workspace, and ${left.workspace} would not move with it. Select ${name}@${to} in all of them.`,
      )
    : [];
}

/** Only the manager knows whether a scoped override applies. So a failed resolution lists those that might. */
export function withLikelyCauses({ root, registry }: Baseline, choices: Choice[], failure: Blocker): Blocker {
  if (failure.code !== 'resolver-failed') return failure;
  const overrides = root.settings.overrides.filter(
    (entry) => entry.scoped && choices.some(({ name, to }) => name === entry.name && refuses(entry, to)),
  );
  const ageLimit = registry.releaseAge ? [`${registry.releaseAge.setting} leaves out recent versions`] : [];
  const causes = [...overrides.map((override) => describeOverride(root, override)), ...ageLimit];
  const notes = [
    ...(causes.length === 0 ? [] : [`Note that ${causes.join(', and ')}.`]),
    ...(failure.package === null
      ? ["If the manager's own install fails too, mend that first. Otherwise plan fewer packages, or other versions."]
      : []),
  ];
  return { ...failure, message: `${failure.message}\n${notes.join(' ')}`.trimEnd() };
}

function patchOf({ settings }: InstallRoot, { packageName, from }: Choice): Patch | undefined {
  return settings.patches.find((entry) => entry.name === packageName && satisfies(from, entry.range ?? from));
}

/** One that refers to a declaration or a catalog follows it by itself. */
function refuses({ name, range }: Override, version: string): boolean {
  const specifier = parseSpecifier(name, range);
  return !/^(?:\$|catalog:)/.test(range) && !(specifier.kind === 'registry' && satisfies(version, specifier.range));
}

function describeOverride(root: InstallRoot, { name, range, site }: Override): string {
  return `${site.keys.slice(0, -1).join('.')} in ${projectPath(root, site.file)} holds ${name} at ${range}`;
}
