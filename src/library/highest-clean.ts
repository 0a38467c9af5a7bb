import gt from 'semver/functions/gt.js';
import lt from 'semver/functions/lt.js';
import major from 'semver/functions/major.js';
import { typesPackageOf } from '../candidates/flags.ts';
import { Offer } from '../candidates/targets.ts';
import { groupBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { searchClean } from '../impact/clean-search.ts';
import type { Analysis } from '../impact/analysis.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { lookupError } from '../registry/lookup.ts';
import { type CodeOptions, analyseUpgrade } from './analysis.ts';
import type { Context } from './context.ts';
import { type SelectionOptions, resolveUpgrade } from './upgrade.ts';

type Verdict = Pick<Analysis, 'findings' | 'coverage'>;
type Options = SelectionOptions & CodeOptions;

/** For each selected package, the highest version up to its target with no breaking finding, or null for none. */
export async function findHighestClean(
  context: Context,
  upgrade: Upgrade,
  verdict: Verdict,
  options: Options,
): Promise<{ highestClean: Record<string, string | null>; warnings: Diagnostic[] }> {
  const highestClean: Record<string, string | null> = {};
  const warnings: Diagnostic[] = [];
  const selected = upgrade.targets.filter(({ origin }) => origin === 'selected');
  for (const [name, group] of groupBy(selected, (target) => target.name)) {
    const target = group.reduce((highest, other) => (gt(other.from, highest.from) ? other : highest));
    try {
      highestClean[name] = await highestCleanOf(target, context, upgrade, verdict, options);
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      highestClean[name] = null;
      warnings.push({
        code: 'highest-clean-unknown',
        message: `The highest clean version of ${name} is unknown. ${error.message}`,
      });
    }
  }
  return { highestClean, warnings };
}

async function highestCleanOf(
  target: Target,
  context: Context,
  upgrade: Upgrade,
  verdict: Verdict,
  options: Options,
): Promise<string | null> {
  const { name, to } = target;
  // Types that moved with their package share its findings.
  const blamed = (finding: { package: string }): boolean =>
    [finding.package, typesPackageOf(finding.package)].includes(name);
  if (isClean({ ...verdict, findings: verdict.findings.filter(blamed) })) return to;

  const types = upgrade.targets.find((other) => other.name === typesPackageOf(name) && other.origin === 'selected');
  const typesVersions = types ? await versionsAbove(types, context, upgrade) : [];
  const lower = (await versionsAbove(target, context, upgrade)).filter((version) => lt(version, to));
  const scope = options.selections
    ?.map((selection) => /^([^@:]+:)(.+)/.exec(selection))
    .find((match) => `${match?.[2]}@`.startsWith(`${name}@`));
  return searchClean([...lower, to], async (version) => {
    if (version === to) return false;
    context.task.onProgress?.({ stage: 'highest-clean', message: `Trying ${name} ${version}` });
    const matching = typesVersions.findLast((other) => major(other) === major(version));
    const selections = [`${name}@${version}`, ...(matching ? [`${types?.name}@${matching}`] : [])];
    const probe = { ...options, selections: selections.map((selection) => (scope?.[1] ?? '') + selection) };
    return isClean(await analyseUpgrade(context, await resolveUpgrade(context, probe, 'latest'), options));
  });
}

/** Throws where the check was incomplete, since that is neither clean nor broken. */
function isClean({ findings, coverage }: Verdict): boolean {
  if (findings.some(({ level }) => level === 'breaking')) return false;
  const skipped = coverage.skipped.find(({ kind }) => kind !== 'file');
  if (skipped) throw new ApmError('incomplete-check', skipped.message);
  return true;
}

/** Ascending. */
async function versionsAbove({ packageName, from }: Target, context: Context, { root }: Upgrade): Promise<string[]> {
  const registry = await context.registryOf(root);
  const index = await registry.releases(packageName);
  if (!index.ok) throw lookupError(packageName, index);
  const offer = new Offer(packageName, index.value, from, registry.releaseAge);
  return offer
    .newer()
    .map(({ version }) => version)
    .reverse();
}
