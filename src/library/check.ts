import { buildChecklist } from '../checklist/checklist.ts';
import { type SelectorOptions, permittedSelector } from '../checklist/selectors/choice.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Analysis, Answer } from '../impact/analysis.ts';
import { buildImpactMap } from '../impact/map/impact-map.ts';
import { type ResourceOptions, validateResources } from '../impact/workers/memory.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { repositoryIdentity, sourceDigests } from '../plan-file/repository.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { askWithNotes, withAnalysis } from './analysis.ts';
import { type Context, openContext } from './context.ts';
import type { Asked } from './repairable.ts';
import type { SelectionOptions } from './selections.ts';

export interface AnalysisOptions extends SelectorOptions, ResourceOptions {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
  /** Text to check in place of what is on disk, by each file's path. Every fault in it is reported, old or new. */
  overlay?: Map<string, string>;
}

export interface CheckOptions extends SelectionOptions, AnalysisOptions {
  selections?: string[];
  /** In place of selections: check what the locks have changed since the merge base with this git revision. */
  base?: string;
  /** Also find the highest version with no breaking finding. */
  highestClean?: boolean;
}

/** Which lines the selected upgrades break. */
export async function check(options: CheckOptions): Promise<CheckReport> {
  const { selections = [], base } = options;
  if (base !== undefined && (selections.length > 0 || options.highestClean)) {
    throw new ApmError(
      'invalid-option',
      '--base takes its upgrades from the branch, so it goes with no selection and no --highest-clean.',
    );
  }
  if (base === undefined && selections.length === 0) {
    throw new ApmError('no-selection', 'Name at least one package to check.', {
      hint: 'For example `apm check NAME` or `apm check NAME@2.0.0`. `apm list` shows what can move, and `apm check --base main` checks what a branch has moved.',
    });
  }
  await validate(options);
  const context = await openContext(options);
  if (base !== undefined) return checkBranch(context, base, options);
  const { withResolvedUpgrade } = await import('./resolve-ahead.ts');
  return withResolvedUpgrade(context, options, async (resolved, analysis) => {
    const upgrade = withPointerToBase(resolved, selections);
    const asked = await askWithNotes(context, upgrade, analysis, options);
    const report = await reportWithRepairs(context, upgrade, asked, options);
    if (!options.highestClean) return report;
    const { findHighestClean } = await import('./highest-clean.ts');
    const { highestClean, warnings } = await findHighestClean({ context, upgrade, analysis, options }, report.verdicts);
    return {
      ...report,
      highestClean,
      warnings: [...report.warnings, ...warnings],
      freshness: context.lookups.freshness(),
    };
  });
}

/** Without an analysis, it opens one for this check alone. */
export async function checkUpgrade(
  context: Context,
  upgrade: Upgrade,
  options: AnalysisOptions,
  kept?: Analysis,
): Promise<CheckReport> {
  await validate(options);
  const report = async (analysis: Analysis): Promise<CheckReport> =>
    checkReportOf(context, upgrade, await askWithNotes(context, upgrade, analysis, options), options);
  return kept ? report(kept) : withAnalysis(context, upgrade.root, options, report);
}

async function checkBranch(opened: Context, ref: string, options: AnalysisOptions): Promise<CheckReport> {
  const { askOnBranch, branchReport, openBranch } = await import('./branch.ts');
  const branch = await openBranch(opened, ref);
  const { context } = branch;
  const reports: CheckReport[] = [];
  for (const upgrade of branch.upgrades) {
    const report = async (analysis: Analysis): Promise<CheckReport> =>
      reportWithRepairs(context, upgrade, await askOnBranch(branch, upgrade, analysis, options), {
        ...options,
        isInPlace: true,
      });
    reports.push(await withAnalysis(context, upgrade.root, options, report));
  }
  return branchReport(branch, reports);
}

/**
 * Adds a hint about --base. Someone who names the version that is already locked is most likely on the branch that
 * moved it.
 */
function withPointerToBase(upgrade: Upgrade, selections: string[]): Upgrade {
  const locked = selections.filter((text) => {
    const { name, wish } = parseSelection(text);
    return wish.kind === 'version' && !upgrade.targets.some((target) => target.name === name);
  });
  if (locked.length === 0 || upgrade.blockers.length > 0) return upgrade;
  const message = `The lock already has ${locked.join(', ')}, so there is no older version to compare with. To check the branch that moved ${locked.length > 1 ? 'them' : 'it'}, run \`apm check --base REF\`, with a REF such as main.`;
  const others = upgrade.warnings.filter(({ code }) => code !== 'already-there' || locked.length < selections.length);
  return { ...upgrade, warnings: [{ code: 'already-locked', message }, ...others] };
}

async function reportWithRepairs(
  context: Context,
  upgrade: Upgrade,
  asked: Asked,
  options: AnalysisOptions & { isInPlace?: boolean },
): Promise<CheckReport> {
  const report = await checkReportOf(context, upgrade, asked, options);
  if (!report.findings.some(({ level }) => level === 'breaking')) return report;
  const { repairableIn } = await import('./repairable.ts');
  const { repairable, warnings } = await repairableIn(context, upgrade, asked, options);
  return { ...report, repairable, warnings: [...report.warnings, ...warnings] };
}

export async function checkReportOf(
  context: Context,
  upgrade: Upgrade,
  { answer, evidence }: { answer: Answer; evidence: Evidence },
  options: SelectorOptions,
): Promise<CheckReport> {
  const { project, task } = context;
  const { targets, changes, blockers, warnings } = upgrade;
  const { findings, verdicts, coverage, usage } = answer;
  const [impactMap, checklist] = await Promise.all([
    buildImpactMap({ ...answer, project, evidence }, task),
    buildChecklist(
      { targets: targets.filter(({ from, to }) => from !== to), findings, evidence },
      { ...options, ...task },
    ),
  ]);

  const files = [...usage.imports, ...usage.tooling, ...findings.flatMap(({ sites }) => sites)].map(({ file }) => file);
  return {
    schemaVersion: 1,
    repository: repositoryIdentity(project),
    sources: sourceDigests(project, sortedUnique(files)),
    base: null,
    targets: targets.map(({ edits: _edits, ...target }) => target),
    changes,
    verdicts,
    findings,
    repairable: [],
    coverage,
    impactMap,
    checklist,
    evidence: evidence.records.map(({ text: _text, ...record }) => record),
    highestClean: {},
    blockers,
    warnings,
    freshness: context.lookups.freshness(),
  };
}

/** A wrong option is refused before the slow work. */
async function validate(options: AnalysisOptions): Promise<void> {
  validateResources(options);
  await permittedSelector(options);
}
