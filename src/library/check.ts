import { buildChecklist } from '../checklist/checklist.ts';
import { type SelectorOptions, permittedSelector } from '../checklist/selectors/choice.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { sortFindings } from '../impact/findings.ts';
import { buildImpactMap } from '../impact/map/impact-map.ts';
import { withNotes } from '../impact/notes/note-findings.ts';
import { validateResources } from '../impact/workers/memory.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { readableText, repositoryIdentity, sourceDigests } from '../plan-file/repository.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { ownerFinder } from '../project/project.ts';
import { type CodeOptions, analyseUpgrade } from './analysis.ts';
import { type Context, openContext } from './context.ts';
import { findHighestClean } from './highest-clean.ts';
import { type SelectionOptions, resolveUpgrade } from './upgrade.ts';

export interface AnalysisOptions extends SelectorOptions, CodeOptions {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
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
  const report = await checkUpgrade(context, upgrade, options);
  if (!options.highestClean) return report;
  const { highestClean, warnings } = await findHighestClean(context, upgrade, report, options);
  return {
    ...report,
    highestClean,
    warnings: [...report.warnings, ...warnings],
    freshness: context.lookups.freshness(),
  };
}

export async function checkUpgrade(context: Context, upgrade: Upgrade, options: AnalysisOptions): Promise<CheckReport> {
  await validate(options);
  const { project, task } = context;
  const { targets, blockers, warnings } = upgrade;
  const registry = await context.registryOf(upgrade.root);
  // Where the notes fail, as on a guide that can't be read, the workers must not run on.
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(task.signal ? [task.signal] : [])]);
  const [{ usage, reaches, ...analysis }, evidence] = await Promise.all([
    analyseUpgrade({ ...context, task: { ...task, signal } }, upgrade, options),
    gatherEvidence(registry, targets, { ...task, signal, notes: options.notes }),
  ]).finally(() => failure.abort());

  const ownerOf = ownerFinder(project);
  const workspaceOf = (file: string): string => ownerOf(file)?.path ?? '.';
  const textOf = (file: string): string => options.overlay?.get(file) ?? readableText(project, file);
  const noteInputs = { notes: evidence.breakingNotes, targets, uses: usage.uses, reaches, workspaceOf, textOf };
  const findings = sortFindings(withNotes(analysis.findings, noteInputs));
  const coverage = { ...analysis.coverage, missingNotes: evidence.gaps };
  const [impactMap, checklist] = await Promise.all([
    buildImpactMap({ project, registry, upgrade, usage, evidence, findings, coverage }, task),
    buildChecklist({ targets, findings, evidence }, { ...options, ...task }),
  ]);

  const files = [...usage.imports, ...findings.flatMap(({ sites }) => sites)].map(({ file }) => file);
  return {
    schemaVersion: 1,
    repository: repositoryIdentity(project),
    sources: sourceDigests(project, sortedUnique(files)),
    targets: targets.map(({ edits: _edits, ...target }) => target),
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
