import { buildChecklist } from '../checklist/checklist.ts';
import { type SelectorOptions, permittedSelector } from '../checklist/selectors/choice.ts';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Analysis } from '../impact/analysis.ts';
import { buildImpactMap } from '../impact/map/impact-map.ts';
import { type ResourceOptions, validateResources } from '../impact/workers/memory.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { repositoryIdentity, sourceDigests } from '../plan-file/repository.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { askWithNotes, withAnalysis } from './analysis.ts';
import { type Context, openContext } from './context.ts';
import { findHighestClean } from './highest-clean.ts';
import { type SelectionOptions, resolveUpgrade } from './upgrade.ts';

export interface AnalysisOptions extends SelectorOptions, ResourceOptions {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
  /** Text to check in place of what is on disk, by each file's path. Every fault in it is reported, old or new. */
  overlay?: Map<string, string>;
}

export interface CheckOptions extends SelectionOptions, AnalysisOptions {
  selections: string[];
  /** Also find the highest version with no breaking finding. */
  highestClean?: boolean;
}

/** Which lines the selected upgrades break. */
export async function check(options: CheckOptions): Promise<CheckReport> {
  if (options.selections.length === 0) {
    throw new ApmError('no-selection', 'Name at least one package to check.', {
      hint: 'For example `apm check NAME` or `apm check NAME@2.0.0`. `apm list` shows what can move.',
    });
  }
  await validate(options);
  const context = await openContext(options);
  const upgrade = await resolveUpgrade(context, options, 'latest');
  return withAnalysis(context, upgrade.root, options, async (analysis) => {
    const report = await reportOn(context, upgrade, analysis, options);
    if (!options.highestClean) return report;
    const { highestClean, warnings } = await findHighestClean({ context, upgrade, analysis, options }, report.verdicts);
    return {
      ...report,
      highestClean,
      warnings: [...report.warnings, ...warnings],
      freshness: context.lookups.freshness(),
    };
  });
}

export async function checkUpgrade(context: Context, upgrade: Upgrade, options: AnalysisOptions): Promise<CheckReport> {
  await validate(options);
  return withAnalysis(context, upgrade.root, options, (analysis) => reportOn(context, upgrade, analysis, options));
}

async function reportOn(
  context: Context,
  upgrade: Upgrade,
  analysis: Analysis,
  options: AnalysisOptions,
): Promise<CheckReport> {
  const { project, task } = context;
  const { targets, blockers, warnings } = upgrade;
  const { answer, evidence } = await askWithNotes(context, upgrade, analysis, options);
  const { findings, verdicts, coverage, usage } = answer;
  const [impactMap, checklist] = await Promise.all([
    buildImpactMap({ ...answer, project, evidence }, task),
    buildChecklist({ targets, findings, evidence }, { ...options, ...task }),
  ]);

  const files = [...usage.imports, ...usage.tooling, ...findings.flatMap(({ sites }) => sites)].map(({ file }) => file);
  return {
    schemaVersion: 1,
    repository: repositoryIdentity(project),
    sources: sourceDigests(project, sortedUnique(files)),
    targets: targets.map(({ edits: _edits, ...target }) => target),
    verdicts,
    findings,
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
