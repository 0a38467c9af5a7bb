import { advisoryChanges } from '../advisories/changes.ts';
import { ApmError } from '../host/errors.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { type PlanDraft, planDocument } from '../plan-file/plan-document.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../plan-file/planned-upgrade.ts';
import { refuseForeignReport, selectionsFromReport, withCheck } from '../plan-file/review.ts';
import { settle } from '../plan/fixed-point.ts';
import type { Staging } from '../plan/staging/staging.ts';
import { lockedBaseline, rootBlockers } from '../plan/start.ts';
import { choosing } from '../plan/targets/choice.ts';
import { workFor } from '../plan/targets/moves.ts';
import { type Level, chooseUpTo } from '../plan/targets/levels.ts';
import { chooseSelected } from '../plan/targets/selected.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { lookupError } from '../registry/lookup.ts';
import type { SurveyReport } from '../survey/survey.schema.ts';
import type { AnalysisOptions } from './check.ts';
import { type Context, type ProjectOptions, openContext, rootAt } from './context.ts';
import {
  type SelectionOptions,
  openStaging,
  otherRootWarnings,
  placeSelections,
  refuseUndeclared,
  searchSettings,
} from './selections.ts';

export interface PlanOptions extends SelectionOptions, AnalysisOptions {
  /** How far a name alone moves, or with no selections every package. By default, inside its declared range. */
  target?: Level;
  /** Names to leave out, where there are no selections. */
  without?: string[];
  /** Take what a survey calls clear, and check it as a whole. Selections are then names, which narrow the survey. */
  clear?: boolean;
  /** With `clear`: a survey of this install root that has ended, to use in place of a new one. */
  surveyed?: SurveyReport;
  /** Take the cures for advisories that stay inside the declared ranges, beside any selections. */
  secure?: boolean;
  /** Take the findings from this report. */
  check?: CheckReport;
  /** Run a check now, and take its findings. */
  withCheck?: boolean;
}

/** Resolves the selections in staging. With none, it takes every upgrade inside a declared range. */
export async function plan(options: PlanOptions = {}): Promise<Plan> {
  const { check: report, withCheck: checksNow, clear, secure, without = [] } = options;
  if (report && checksNow)
    throw new ApmError('invalid-option', 'A plan takes its findings from a report or from a new check, not both.');
  if (clear && report)
    throw new ApmError('invalid-option', 'A plan of all that is clear runs its own check, and takes no report.');
  if (secure && (clear || options.target)) {
    throw new ApmError(
      'invalid-option',
      '--secure takes the smallest cures, so it goes with neither --clear nor --target.',
      {
        hint: 'Make one plan for each. Every plan says which advisories it clears.',
      },
    );
  }
  if (without.length > 0 && (clear || secure || report || options.selections?.length)) {
    throw new ApmError('invalid-option', '--without is for a plan of every package, with or without --target.', {
      hint: 'Name the packages to plan, or hold the others with `apm hold`.',
    });
  }
  const context = await openContext(options);
  refuseUndeclared(context, without);
  if (report) refuseForeignReport(report, context.project);

  const named = report ? selectionsFromReport(options.selections ?? [], report) : (options.selections ?? []);
  if (clear) {
    const { planClear } = await import('./plan-clear.ts');
    const { root } = placeSelections(context, named);
    return planClear({ ...options, names: named }, root, async (selections) => {
      const document = await planned(context, { ...options, selections }, selections.length > 0 ? undefined : root);
      const warnings = [...document.warnings, ...(named.length > 0 ? [] : otherRootWarnings(context, root))];
      return { ...(document.status === 'ready' ? await checked(context, document, options) : document), warnings };
    });
  }
  const document = await (secure ? secured : planned)(context, { ...options, selections: named });
  if (report) return withCheck(document, report, context.project, await importingFiles(context, report));
  return checksNow && document.status === 'ready' ? checked(context, document, options) : document;
}

/** Checks a ready plan without resolving it again, and gives a copy with the findings. Marks that still apply stay. */
export async function checkPlan(ready: Plan, options: ProjectOptions & AnalysisOptions = {}): Promise<Plan> {
  return checked(await openContext(options), ready, options);
}

/** With `unmoved`, it gives an empty plan for that root. */
async function planned(context: Context, options: PlanOptions, unmoved?: InstallRoot): Promise<Plan> {
  const drafted = await draft(context, options, unmoved);
  const { baseline, resolved, blockers } = drafted;
  const advisories =
    baseline && resolved && blockers.length === 0
      ? await advisoryChanges(baseline.registry, baseline.graph, resolved.graph)
      : null;
  return documentOf(context, { ...drafted, advisories });
}

async function secured(context: Context, options: PlanOptions): Promise<Plan> {
  const { secureSelections } = await import('./secure.ts');
  const { root, selections: cures, proved } = await secureSelections(context, options);
  const selections = [...(options.selections ?? []), ...cures];
  const drafted = await draft(context, { ...options, selections }, selections.length > 0 ? undefined : root);
  return documentOf(context, await proved(drafted));
}

async function documentOf(context: Context, drafted: PlanDraft): Promise<Plan> {
  const document = planDocument(drafted, context.lookups.freshness());
  if (document.files.length > 0)
    await (await import('../plan-file/source-copy.ts')).keepSourceCopy(document, context.project);
  return document;
}

async function checked(context: Context, ready: Plan, options: AnalysisOptions): Promise<Plan> {
  const root = rootAt(context, ready.root);
  if (ready.status !== 'ready')
    throw new ApmError('blocked-plan', 'A blocked plan has nothing to check.', { exitStatus: 1 });
  if (ready.targets.length === 0) return ready;
  const upgrade = await plannedUpgrade(ready, await context.inventoryOf(root), await context.registryOf(root));
  const { checkUpgrade } = await import('./check.ts');
  return withCheck(ready, await checkUpgrade(context, upgrade, options), context.project);
}

/** The files that import a checked package today. One that the report never saw makes it out of date. */
async function importingFiles({ project, task }: Context, { targets }: CheckReport): Promise<string[]> {
  const { scanUsage } = await import('../usage/scan.ts');
  const { imports } = await scanUsage(project, { ...task, names: targets.map(({ name }) => name) });
  return imports
    .filter(({ name, workspace }) =>
      targets.some((target) => target.name === name && target.workspaces.includes(workspace)),
    )
    .map(({ file }) => file);
}

async function draft(context: Context, options: PlanOptions, unmoved?: InstallRoot): Promise<PlanDraft> {
  const placed = placeSelections(context, options.selections ?? []);
  const { selections, warnings } = placed;
  const root = unmoved ?? placed.root;
  const settings = searchSettings(context, options);
  const inventory = await context.inventoryOf(root);
  const registry = await context.registryOf(root);
  const trustProject = options.trustProject ?? false;
  const staging = openStaging(context, registry, trustProject);
  const nothing = { inventory, trustProject, baseline: null, targets: [], resolved: null, managerMajor: null };

  const obstacles = rootBlockers(inventory);
  const baseline = obstacles.length > 0 ? obstacles : await lockedBaseline(inventory, registry, staging);
  refuseOfflineMiss(staging);
  if (Array.isArray(baseline)) return { ...nothing, ...choosing({ blockers: baseline, warnings }) };

  if (unmoved) return { ...nothing, ...choosing(), baseline };

  context.task.onProgress?.({ stage: 'lookup', message: 'Looking up the targets' });
  const { target = 'range' } = options;
  const chosen =
    selections.length > 0
      ? await chooseSelected(baseline, selections, target === 'range' ? 'wanted' : target)
      : await chooseUpTo(baseline, target, context.workspace);
  const isTaken = ({ name }: { name: string }): boolean => !options.without?.includes(name);
  const choices = chosen.choices.filter(isTaken);
  const elsewhere = selections.length === 0 && options.target ? otherRootWarnings(context, root) : [];
  const first = choosing(
    { ...chosen, choices, unknown: chosen.unknown.filter(isTaken) },
    { warnings: [...warnings, ...elsewhere] },
  );

  const [failure] = first.unknown;
  if (failure && baseline.rows.every((row) => first.unknown.some(({ name }) => name === row.name)))
    throw lookupError(first.unknown.length === 1 ? failure.name : 'any dependency', failure);
  if (choices.length === 0 || first.blockers.length > 0) {
    return {
      ...nothing,
      ...first,
      baseline,
      targets: (await workFor(baseline, choices, settings.keepOperator)).targets,
    };
  }
  const settled = await settle(baseline, choices, {
    ...settings,
    despiteSettings: false,
    resolve: (moves) => staging.resolve(baseline.inventory, moves),
  });
  refuseOfflineMiss(staging);
  return {
    ...nothing,
    ...settled,
    ...choosing({ ...first, choices: [] }, settled),
    baseline,
    managerMajor: staging.managerMajor,
  };
}

function refuseOfflineMiss({ lacksCache }: Staging): void {
  if (lacksCache)
    throw lookupError('all that the manager needs', { code: 'offline', message: 'offline, and not in its cache' });
}
