import { posix } from 'node:path';
import { admit } from '../apply/admission/admit.ts';
import { editOfferOf } from '../apply/edits/choice.ts';
import { editedText, inLineOrder, workList } from '../apply/edits/work-list.ts';
import type { FixSummary, SourceEdit } from '../apply/fix/fix.schema.ts';
import { suggestionsFor, workOn } from '../apply/fix/work.ts';
import type { Migration } from '../apply/migrations/migration.schema.ts';
import { publishedMigrations } from '../apply/migrations/published.ts';
import { openFindings } from '../apply/verify/impact.ts';
import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { Answer } from '../impact/analysis.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { type FileChange, type PlannedEdit } from '../plan-file/repairs.schema.ts';
import { inSuccession, withPlannedRepairs } from '../plan-file/repairs.ts';
import { withCheck } from '../plan-file/review.ts';
import type { Repairer } from './repairer.ts';

export interface DraftOptions {
  /** Run the packages' own published migrations, in a copy of the project. Their changes become edits. */
  runMigrations?: boolean;
  /** The ids of offered edits and optional migrations to make as well. A finding's id stands for all its edits. */
  take?: string[];
  /** Make no edit but those of `take`. The proved ones are then offered like the rest. */
  onlyTaken?: boolean;
  /** Also put the findings into the plan, as `plan --with-check` does, for whoever reviews it. */
  withCheck?: boolean;
  /** If false, it only judges the source as it is and looks for no edits, which is quicker. */
  findsEdits?: boolean;
}

/** What `fix` has to say besides the files. */
export type FixWork = Pick<
  FixSummary,
  'edits' | 'remaining' | 'offers' | 'suggestions' | 'migrations' | 'blockers' | 'warnings'
>;

export interface RepairDraft {
  /** With all the edits that are to be made. */
  plan: Plan;
  /** The check of the source as they leave it. */
  answer: Answer;
  work: FixWork;
}

/**
 * Collects the edits to make: first the plan's own, then those of migrations, and then those that a check proves or the
 * user picks.
 */
export async function draftRepairs(repairer: Repairer, options: DraftOptions): Promise<RepairDraft> {
  const { take = [], onlyTaken = false, findsEdits = true } = options;
  if (!findsEdits) return unedited(repairer, repairer.subject.plan, await repairer.ask(repairer.subject.plan));
  const migrated = await withMigrations(repairer, options);
  const found = await repairer.find(migrated.plan);
  const taken = found.repairs.filter(
    ({ id, findings, standing }) =>
      (standing === 'proved' && !onlyTaken) || [id, ...findings].some((one) => take.includes(one)),
  );
  const plan = await repairer.planWith(
    found,
    taken.map(({ id }) => id),
  );
  // While the edits were judged, every fault in their files counted. This check counts faults as `verify` will.
  const answer = await repairer.ask(plan);

  // `found.edits` only tells of the proved edits of source.
  const untold = plan.repairs.edits.filter(
    ({ id, files }) => files.length === 0 || !taken.some((one) => one.id === id && one.standing === 'proved'),
  );
  const isMade = ({ file, finding }: SourceEdit): boolean =>
    !onlyTaken || taken.some((one) => one.file === file && one.findings.includes(finding));
  const edits = [...found.edits.filter(isMade), ...untold.flatMap(sourceEditsOf)];
  const work = {
    ...(await workLeft(repairer, plan, answer)),
    edits: sortedBy(
      uniqueBy(edits, ({ file, finding }) => `${file} ${finding}`),
      ({ file }) => file,
      ({ finding }) => finding,
    ),
    offers: found.repairs.filter((repair) => !taken.includes(repair)).map((repair) => editOfferOf(repair, found)),
    migrations: migrated.migrations,
    blockers: answer.upgrade.blockers,
    warnings: [...migrated.warnings, ...found.warnings],
  };
  return { plan: options.withCheck ? await reviewed(repairer, plan) : plan, answer, work };
}

/** Adds a review to the plan. It describes the source without the edits, and before the packages move. */
async function reviewed(repairer: Repairer, plan: Plan): Promise<Plan> {
  const { context, upgrade, isInPlace } = repairer.subject;
  if (isInPlace) return plan;
  const asked = { answer: await repairer.askForReview(plan), evidence: await repairer.evidence };
  const { checkReportOf } = await import('./check.ts');
  return withCheck(plan, await checkReportOf(context, upgrade, asked, {}), context.project);
}

/** A draft with no further edits, from an answer about the source as it is. */
export async function unedited(repairer: Repairer, plan: Plan, answer: Answer): Promise<RepairDraft> {
  const { upgrade } = repairer.subject;
  const none = { edits: [], offers: [], migrations: [], warnings: [] };
  return { plan, answer, work: { ...none, blockers: upgrade.blockers, ...(await workLeft(repairer, plan, answer)) } };
}

/** A branch has a draft for each install root. Their edits are written as those of one plan, under one journal. */
export function joinedDrafts(whole: Plan, drafts: RepairDraft[]): Pick<RepairDraft, 'plan' | 'work'> {
  const all = <T>(of: (draft: RepairDraft) => T[]): T[] => drafts.flatMap(of);
  const repairs = {
    files: all(({ plan }) => plan.repairs.files),
    edits: all(({ plan }) => plan.repairs.edits),
    packages: [],
  };
  return (
    (drafts.length === 1 && drafts[0]) || {
      plan: withPlannedRepairs(whole, repairs),
      work: {
        edits: sortedBy(
          all(({ work }) => work.edits),
          ({ file }) => file,
        ),
        remaining: inLineOrder(all(({ work }) => work.remaining)),
        offers: all(({ work }) => work.offers),
        suggestions: all(({ work }) => work.suggestions),
        migrations: all(({ work }) => work.migrations),
        blockers: all(({ work }) => work.blockers),
        warnings: all(({ work }) => work.warnings),
      },
    }
  );
}

/** The findings that are left for a person to mend, line by line. */
async function workLeft(
  repairer: Repairer,
  plan: Plan,
  answer: Answer,
): Promise<Pick<FixWork, 'remaining' | 'suggestions'>> {
  const findings = openFindings(plan, answer.findings);
  const clues = await repairer.cluesOn(plan);
  return {
    remaining: workList(
      findings,
      await workOn(findings, answer, clues),
      editedText(plan, repairer.subject.context.project),
    ),
    suggestions: suggestionsFor(
      findings.filter(({ level }) => level === 'breaking'),
      answer,
      clues,
    ),
  };
}

export function refuseUnknownIds(take: string[], drafts: RepairDraft[]): void {
  const known = drafts.flatMap(({ plan, work }) => [
    ...plan.repairs.edits.flatMap(({ id, findings }) => [id, ...findings]),
    ...work.migrations.map(({ id }) => id),
  ]);
  const unknown = take.find((id) => !known.includes(id));
  if (unknown === undefined) return;
  throw new ApmError('unknown-edit', `No edit or migration on offer has the id ${unknown}.`, {
    hint: 'Nothing was changed. `apm fix --dry-run` lists them.',
  });
}

function sourceEditsOf({ id, files, workspace, findings, summary, evidence }: PlannedEdit): SourceEdit[] {
  if (workspace !== undefined)
    return [{ file: posix.join(workspace, 'package.json'), finding: findings[0] ?? id, summary, evidence }];
  return files.flatMap((file) =>
    (findings.length > 0 ? findings : [id]).map((finding) => ({ file, finding, summary, evidence })),
  );
}

async function withMigrations(
  { subject: { plan, upgrade, checkout } }: Repairer,
  { runMigrations: mayRun = false, take = [] }: DraftOptions,
): Promise<{ plan: Plan; migrations: Migration[]; warnings: Diagnostic[] }> {
  const { migrations: all, warnings } = await publishedMigrations(upgrade, checkout.registry);
  const earlier = new Map(plan.repairs.edits.map(({ id, files }) => [id, files]));
  const asked = all.filter(({ listed }) => take.includes(listed.id));
  if (!mayRun && asked[0])
    throw new ApmError(
      'invalid-option',
      `${asked[0].listed.id} is a package's own code, and runs only with --run-migrations.`,
    );
  const wanted = all.filter(
    (one) => mayRun && !earlier.has(one.listed.id) && (!one.listed.optional || asked.includes(one)),
  );

  let [changes, results]: [FileChange[], Map<unknown, Migration>] = [[], new Map()];
  if (wanted.length > 0) {
    const { runMigrations } = await import('../apply/migrations/run.ts');
    const start = { written: (await admit(plan, checkout)).changes, edits: plan.repairs.files };
    ({ changes, results } = await runMigrations(wanted, start, checkout));
  }
  const edits = [...results.values()].flatMap(({ id, package: name, version, description, files }): PlannedEdit[] => {
    const evidence = [`The migration ${id}, which ${name} publishes for ${version}`];
    return files.length > 0
      ? [{ id, standing: 'migration', targets: [name], files, findings: [], summary: description, evidence }]
      : [];
  });
  const migrations = all.map((one): Migration => {
    const files = earlier.get(one.listed.id);
    return results.get(one) ?? (files ? { ...one.listed, status: 'ran', files } : one.listed);
  });
  return {
    plan: withPlannedRepairs(plan, {
      ...plan.repairs,
      files: inSuccession(plan.repairs.files, changes),
      edits: [...plan.repairs.edits, ...edits],
    }),
    migrations: uniqueBy(migrations, (one) => JSON.stringify(one)),
    warnings,
  };
}
