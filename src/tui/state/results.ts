import type { DependencyAdvisories } from '../../advisories/advisories.schema.ts';
import type { ListReport, VersionsReport } from '../../candidates/list.schema.ts';
import type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
import type { Progress } from '../../host/task.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { SurveyReport } from '../../survey/survey.schema.ts';
import { pageOf } from '../screens/page.ts';
import type { ApplyResult } from './apply-state.ts';
import { withApplyResult } from './applying.ts';
import {
  forgotten,
  isRunning,
  started,
  withCursor,
  withJobStatus,
  withList,
  withNotice,
  withReview,
  withView,
} from './changes.ts';
import { withEditsTaken, withOffers } from './edits.ts';
import { withGroupChoice } from './group-choice.ts';
import { withInspectorResult } from './inspecting.ts';
import type { InspectorResult } from './inspector-state.ts';
import { withPlan, withReviewed } from './planning.ts';
import { withChangedFiles, withRecheck } from './refreshing.ts';
import { transitiveRow, versionInQuestion, withReport } from './rows.ts';
import { listing } from './start.ts';
import type { JobName, ListState, Offers, ReviewState, Row, SavedPlan, State } from './state.ts';
import { withSurveyed } from './surveying.ts';

/** What effects report back. */
export type Result =
  | { type: 'progress'; name: JobName; progress: Progress }
  | { type: 'job-ended'; name: JobName }
  | { type: 'job-failed'; name: JobName; code: string; message: string; hint: string | null }
  | { type: 'preferences'; keepOperator: boolean | null }
  | { type: 'several-roots'; first: string }
  | { type: 'listed'; report: ListReport; scanned: boolean; isWhole: boolean }
  | { type: 'surveyed'; report: SurveyReport | null; isWhole: boolean }
  | { type: 'advisories'; advisories: DependencyAdvisories }
  | { type: 'held-cures'; heldCures: ListState['heldCures'] }
  | { type: 'held'; row: Row; file: string; isLifted: boolean }
  | { type: 'versions'; row: Row; versions: VersionsReport['versions'] }
  | { type: 'transitive'; packages: { name: string; versions: string[] }[] }
  | { type: 'notes'; notes: ReleaseNotes }
  | { type: 'row-checked'; row: Row; version: string; report: CheckReport }
  | { type: 'planned'; plan: Plan }
  | { type: 'plan-checked' | 'edits-taken'; plan: Plan }
  | { type: 'plan-rechecked'; plan: Plan; dropped: string[] }
  | { type: 'offers'; offers: Offers }
  | { type: 'tried'; trial: ReviewState['trial'] }
  | { type: 'files-changed'; paths: string[] }
  | { type: 'exported' | 'autosaved'; saved: SavedPlan }
  | { type: 'autosave-failed'; message: string }
  | { type: 'source'; source: ReviewState['source'] }
  | { type: 'failed'; message: string }
  | ApplyResult
  | InspectorResult;

export function withResult(state: State, result: Result): State {
  switch (result.type) {
    case 'progress': {
      const job = state.jobs[result.name];
      return job?.status === 'running'
        ? withJobStatus(state, result.name, { ...job, progress: result.progress })
        : state;
    }
    case 'job-ended':
      return withJobStatus(withoutRefusal(state, result.name), result.name, undefined);
    case 'job-failed': {
      const { name, code, message, hint } = result;
      const job = state.jobs[name];
      return withJobStatus(
        withoutRefusal(state, name),
        name,
        job && { job: job.job, label: job.label, status: 'failed', code, message, hint },
      );
    }
    case 'preferences':
      return withList(state, { keepOperator: { ...state.list.keepOperator, stored: result.keepOperator } });
    case 'several-roots':
      return listing(withList(state, { root: result.first }));
    case 'listed':
      return withListing(withList(state, { scanned: result.scanned }), result.report, result.isWhole);
    case 'surveyed':
      return withSurveyed(state, result.report, result.isWhole);
    case 'advisories':
      return withAdvisories(state, result.advisories);
    case 'held-cures':
      return withList(state, { heldCures: result.heldCures });
    case 'held':
      return withHold(state, result);
    case 'versions':
      return withVersions(state, result.row, result.versions);
    case 'transitive':
      return withList(state, { transitive: result.packages.map(transitiveRow) });
    case 'notes':
      return withList(state, { notes: result.notes });
    case 'row-checked':
      return withCheck(state, result.row, result.version, result.report);
    case 'planned':
      return withPlan(state, result.plan);
    case 'plan-checked':
      return withReviewed(withReview(state, { earlierMarks: [] }), result.plan);
    case 'plan-rechecked':
      return withRecheck(state, result.plan, result.dropped);
    case 'offers':
      return withOffers(state, result.offers);
    case 'edits-taken':
      return withEditsTaken(state, result.plan);
    case 'tried':
      return withReview(state, { trial: result.trial });
    case 'files-changed':
      return withChangedFiles(state, result.paths);
    case 'exported':
      return withExport(state, result.saved);
    case 'autosaved':
      return withReview(state, { saved: result.saved });
    case 'autosave-failed':
      return withNotice(withReview(state, { autosave: false }), 'failed', result.message);
    case 'source':
      return withReview(state, { source: result.source });
    case 'failed':
      return withNotice(state, 'failed', result.message);
    case 'apply-offered':
    case 'apply-outcome':
    case 'apply-signalled':
      return withApplyResult(state, result);
    default:
      return withInspectorResult(state, result);
  }
}

/** A key that was refused because of running work would now get another answer. */
function withoutRefusal(state: State, ended: JobName): State {
  const isStale = state.view.notice?.kind === 'refused' && pageOf(state).screen.jobs?.includes(ended);
  return isStale ? withView(state, { notice: null }) : state;
}

/** The advisories are asked for once the look-ups are out of the way. */
function withListing(state: State, report: ListReport, isWhole: boolean): State {
  const next = withReport(state, report, isWhole);
  if (!isWhole || report.project.dependencies === 0) return next;
  return started(next, { name: 'advisories' }, 'Asking for advisories');
}

/** Finding fixed versions needs look-ups, so that is only done if a hold could be blocking one. */
function withAdvisories(state: State, advisories: DependencyAdvisories): State {
  const next = withList(forgotten(state, 'held-cures'), { advisories, heldCures: [] });
  const isInDoubt = advisories.total > 0 && state.list.rows.some(({ held }) => held);
  return isInDoubt ? started(next, { name: 'held-cures' }, 'Looking for cures that a hold hides') : next;
}

function withHold(state: State, { row, file, isLifted }: Extract<Result, { type: 'held' }>): State {
  const text = isLifted ? `Lifted the hold on ${row.name} in ${file}.` : `${file} now holds ${row.name}.`;
  const unselected = isLifted ? state : withGroupChoice(state, row, null);
  const relisting = listing(withNotice(unselected, 'done', text), { isQuiet: true });
  // A running survey has read the old holds.
  return isRunning(state, 'survey') ? forgotten(relisting, 'survey') : relisting;
}

function withVersions(state: State, row: Row, versions: VersionsReport['versions']): State {
  const loaded = withList(state, { picker: { row, versions } });
  const start = versionInQuestion(state.list, row);
  return start === null ? loaded : withCursor(loaded, start, 'versions');
}

function withCheck(state: State, { id, name }: Row, version: string, report: CheckReport): State {
  const checks = new Map(state.list.checks).set(id, new Map(state.list.checks.get(id)).set(version, report));
  const highestClean = new Map(state.list.highestClean);
  if (Object.hasOwn(report.highestClean, name)) highestClean.set(id, report.highestClean[name] ?? null);
  return withList(state, { checks, highestClean });
}

function withExport(state: State, saved: SavedPlan): State {
  const { plan } = state.review;
  const isSamePlan = plan?.fingerprint === saved.plan.fingerprint;
  const told = withNotice(withReview(state, { saved, autosave: isSamePlan }), 'done', `Saved ${saved.name}.`);
  // A mark may have been made while the file was being written.
  return plan && plan !== saved.plan ? withReviewed(told, plan) : told;
}
