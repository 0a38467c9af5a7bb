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
import { worstOf } from '../impact/verdict-wording.ts';
import type { Verdict } from '../impact/verdict.schema.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { lookupError } from '../registry/lookup.ts';
import type { Context } from './context.ts';
import { type SelectionOptions, resolveUpgrade } from './upgrade.ts';

interface Search {
  context: Context;
  upgrade: Upgrade;
  analysis: Analysis;
  options: SelectionOptions & { overlay?: Map<string, string> };
}

/** For each selected package, the highest version up to its target with no breaking finding, or null for none. */
export async function findHighestClean(
  search: Search,
  verdicts: Verdict[],
): Promise<{ highestClean: Record<string, string | null>; warnings: Diagnostic[] }> {
  const highestClean: Record<string, string | null> = {};
  const warnings: Diagnostic[] = [];
  const selected = search.upgrade.targets.filter(({ origin }) => origin === 'selected');
  for (const [name, group] of groupBy(selected, (target) => target.name)) {
    const target = group.reduce((highest, other) => (gt(other.from, highest.from) ? other : highest));
    try {
      highestClean[name] = await highestCleanOf(target, search, verdicts);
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
  { context, upgrade, analysis, options }: Search,
  verdicts: Verdict[],
): Promise<string | null> {
  const { name, to } = target;
  if (isClean(verdicts.filter((verdict) => verdict.name === name))) return to;

  const types = upgrade.targets.find((other) => other.name === typesPackageOf(name) && other.origin === 'selected');
  const typesVersions = types ? await versionsAbove(types, context, upgrade) : [];
  const lower = (await versionsAbove(target, context, upgrade)).filter((version) => lt(version, to));
  const workspace = options.selections?.map(parseSelection).find((selection) => selection.name === name)?.workspace;
  const scope = workspace ? `${workspace}:` : '';
  return searchClean([...lower, to], async (version) => {
    if (version === to) return false;
    context.task.onProgress?.({ stage: 'highest-clean', message: `Trying ${name} ${version}` });
    const matching = typesVersions.findLast((other) => major(other) === major(version));
    const selections = [`${name}@${version}`, ...(matching ? [`${types?.name}@${matching}`] : [])];
    const probe = { ...options, selections: selections.map((selection) => scope + selection) };
    const tried = await resolveUpgrade(context, probe, 'latest');
    return isClean((await analysis.ask({ upgrade: tried, overlay: options.overlay })).verdicts);
  });
}

/** Throws for `unknown`, since that is neither clean nor broken. */
function isClean(verdicts: Verdict[]): boolean {
  if (worstOf(verdicts) === 'breaks') return false;
  const unknown = verdicts.find(({ verdict }) => verdict === 'unknown');
  if (unknown) throw new ApmError('incomplete-check', `At ${unknown.to}: ${unknown.reasons[0]?.message}`);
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
