import { posix } from 'node:path';
import { literalPattern } from '../../host/plain-text.ts';
import type { Symptom } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Workspace } from '../workspace.ts';
import { type ConfigUse, siteOf } from './entries.ts';
import type { PackageText } from './package-text.ts';
import { type ConfigOutcome, type Pair, isCompatible, signAt } from './versions.ts';

const FORMAT = /\.(?:[cm]?[jt]s|json[c5]?|ya?ml|toml)$/;
/** A mention of the project's package.json. A package refers to its own with a relative path. */
const MANIFEST = /(?<!\.\.?\/)\bpackage\.json/;
/** Code that makes the name of a config from the name of a tool. */
const BUILDS_NAME = /[`'"]\.?\$\{\w+\}(?:rc|\.config)\b|\+\s*['"](?:rc|\.config)\b/;

const NO_CONFIG = /(?<=Error\(['"])(?:could ?n[o']t|can ?no?'?t|unable to) find (?:an? |the )?config(?:uration)? file/i;

/** Whether the new version still looks for a config where this one is. `field` is its name in a manifest. */
export function holdDiscovery(
  workspace: Workspace,
  pair: Pair,
  use: ConfigUse,
  field: string | undefined,
): ConfigOutcome {
  const { before, after } = pair;
  const name = field ?? posix.basename(use.file);
  // The tool's own name is everywhere in its code, so `x.json` keeps its ending.
  const stem = name.replace(FORMAT, '') === use.tool ? name : name.replace(FORMAT, '');
  const sign = (level: Symptom['level'], proof: string): ConfigOutcome => {
    const change = { kind: 'config-unread', name: field ? `package.json#${field}` : name } as const;
    return signAt(siteOf(use), level, change, proof);
  };
  const others = workspace.job.tooling.filter((one) => one.name === use.name && one.by !== 'config');
  const texts = [...new Set(others.map(({ file }) => file))].map(
    (file) => before.mount.read(workspace.pathOf(file)) ?? '',
  );
  const isHandedOver = !field && texts.some((text) => text.includes(name));
  // A whole string, and not a quotation in a sentence.
  const asName = (word: string): RegExp =>
    new RegExp(`['"\`](?:\\./)?${literalPattern(word)}\\.?(?:['"\`](?! [a-z]{2})|\\$\\{)`);
  const lookup = (text: PackageText): unknown =>
    (!field || text.find('package.json', MANIFEST)) &&
    (text.find(stem, asName(name)) ?? text.find(stem, asName(stem)) ?? (!field && text.hasInData(asName(use.file))));

  const unsure = (): ConfigOutcome => ({ open: [name], isFamiliar: before.passesOn(stem, after) });

  const demand = demandOf(workspace, after, use, stem) ?? unnamedDemandOf(workspace, pair, use, stem);
  if (demand) {
    if (demandOf(workspace, before, use, stem)) return { open: [name] };
    // An environment variable may turn the old behaviour back on, and another program may load the package in its own
    // way.
    const variables = texts.flatMap((text) => text.match(/\b[A-Z]+(?:_[A-Z]+)+(?=[=:])/g) ?? []);
    const isSwitched = variables.some((one) => /CONFIG|LEGACY/.test(one) && after.spells(one));
    const isRun = others.some(({ by }) => by === 'script') && !texts.some((text) => text.includes(name) && !field);
    return isSwitched ? { open: [name] } : sign(isRun ? 'breaking' : 'possible', demand);
  }
  if (isHandedOver) return lookup(after) || !lookup(before) ? {} : { open: [name] };
  const retirement = stem === use.tool ? undefined : after.retirementOf(stem);
  if (retirement && (!before.retirementOf(stem) || (lookup(before) && !lookup(after))))
    return sign('possible', `The new code says "${retirement.text}" (${retirement.file}).`);
  if (lookup(after)) return {};

  const searches = (text: PackageText, packages: MountedPackage[]): unknown => text.find('', BUILDS_NAME, packages);
  const finders = (text: PackageText): MountedPackage[] =>
    text.reached((one) => text.parts.includes(one) || /conf|^rc/.test(one.name));
  const isBuilt = /rc$|\.config$/.test(stem) || field !== undefined;
  if (isBuilt && searches(after, finders(after))) return lookup(before) ? unsure() : {};
  if (!lookup(before) && !(isBuilt && searches(before, finders(before)))) {
    if (before.spells(stem) && !after.spells(stem) && after.isWhole)
      return sign('possible', `Today's code speaks of ${stem}, and the new code has that name nowhere.`);
    // Some other code looks for the file. A compatible release is trusted to leave that as it is.
    return isCompatible(before.root.version, after.root.version) ? {} : unsure();
  }
  const near = [...new Set([...after.parts, ...after.parts.flatMap((one) => after.dependenciesOf(one))])];
  workspace.prefetch(near);
  const isNamed = after.spells(stem, near) && (!field || after.find('package.json', MANIFEST, near));
  if (isNamed || (isBuilt && searches(after, near)) || !after.isWhole) return unsure();
  return sign(
    'breaking',
    `Today's code looks for ${name}. The new code, and what it depends on, has that name nowhere.`,
  );
}

/** Finds an error message in the package about a missing config of another name, which the project really lacks. */
function demandOf(workspace: Workspace, text: PackageText, use: ConfigUse, stem: string): string | undefined {
  const word = literalPattern(use.tool ?? use.name);
  const complaint = new RegExp(
    `(?:could ?n[o']t|can ?no?'?t|unable to) (?:find|locate) (?:an? |the )?['"\`]?(\\.${word}rc|${word}\\.config)\\S*`,
    'i',
  );
  const found = text.find(use.tool ?? use.name, complaint);
  const wanted = found && complaint.exec(found.text)?.[1];
  if (!wanted || !isLacking(workspace, use, stem, wanted)) return undefined;
  return `The new version stops with "${found.text}" (${found.file}), and the project has no such file.`;
}

/**
 * The same for a message that names no file, beside a list of the names that are looked for. It only counts in a file
 * that today's version has without that message. A new file may be a mode that the user has to turn on.
 */
function unnamedDemandOf(
  workspace: Workspace,
  { before, after }: Pair,
  use: ConfigUse,
  stem: string,
): string | undefined {
  const wanted = `${use.tool ?? use.name}.config`;
  const listed = new RegExp(`['"]${literalPattern(wanted)}\\.[cm]?js['"]`);
  if (isCompatible(before.root.version, after.root.version) || !isLacking(workspace, use, stem, wanted))
    return undefined;
  for (const path of after.filesOf()) {
    const code = after.codeOf(path);
    const [complaint] = NO_CONFIG.exec(code) ?? [];
    if (complaint === undefined || !listed.test(code) || new RegExp(`['"]${literalPattern(stem)}`).test(code)) continue;
    const today = before.mount.read(before.folder + path.slice(after.folder.length));
    if (today !== undefined && !today.includes(complaint) && !listed.test(today))
      return `The new version looks for ${wanted}.js, and stops with "${complaint}" (${after.mount.withoutLocations(path)}). The project has no such file.`;
  }
  return undefined;
}

/** Whether the project has no config of the wanted name, in the folder of its own config or above. */
function isLacking({ mounts, job }: Workspace, use: ConfigUse, stem: string, wanted: string): boolean {
  if (wanted === stem || stem.endsWith('ignore')) return false;
  for (let folder = use.file; folder !== '.';) {
    folder = posix.dirname(folder);
    if (mounts.before.list(posix.join(job.project, folder)).files.some((file) => file.startsWith(wanted))) return false;
  }
  return true;
}
