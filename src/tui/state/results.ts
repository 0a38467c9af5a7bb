import type { ListReport, VersionsReport } from '../../candidates/list.schema.ts';
import type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
import type { Progress } from '../../host/task.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { pageOf } from '../screens/page.ts';
import type { ApplyResult } from './apply-state.ts';
import { withApplyResult } from './applying.ts';
import { withCursor, withJobStatus, withList, withNotice, withReview, withView } from './changes.ts';
import { costingPlan, withInspectorResult } from './inspecting.ts';
import type { InspectorResult } from './inspector-state.ts';
import { withReviewed } from './planning.ts';
import { withChangedFiles, withRecheck } from './refreshing.ts';
import { transitiveRow, versionInQuestion, withReport } from './rows.ts';
import { listing } from './start.ts';
import type { JobName, ReviewState, Row, SavedPlan, State } from './state.ts';

/** What effects report back. */
export type Result =
  | { type: 'progress'; name: JobName; progress: Progress }
  | { type: 'job-ended'; name: JobName }
  | { type: 'job-failed'; name: JobName; message: string; hint: string | null }
  | { type: 'preferences'; keepOperator: boolean | null }
  | { type: 'several-roots'; first: string }
  | { type: 'listed'; report: ListReport; scanned: boolean; isWhole: boolean }
  | { type: 'versions'; row: Row; versions: VersionsReport['versions'] }
  | { type: 'transitive'; packages: { name: string; versions: string[] }[] }
  | { type: 'notes'; notes: ReleaseNotes }
  | { type: 'row-checked'; row: Row; version: string; report: CheckReport }
  | { type: 'planned'; plan: Plan }
  | { type: 'plan-checked' | 'plan-rechecked'; plan: Plan }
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
      const { name, message, hint } = result;
      const job = state.jobs[name];
      return withJobStatus(
        withoutRefusal(state, name),
        name,
        job && { job: job.job, label: job.label, status: 'failed', message, hint },
      );
    }
    case 'preferences':
      return withList(state, { keepOperator: { ...state.list.keepOperator, stored: result.keepOperator } });
    case 'several-roots':
      return listing(withList(state, { root: result.first }));
    case 'listed':
      return withReport(withList(state, { scanned: result.scanned }), result.report, result.isWhole);
    case 'versions':
      return withVersions(state, result.row, result.versions);
    case 'transitive':
      return withList(state, { transitive: result.packages.map(transitiveRow) });
    case 'notes':
      return withList(state, { notes: result.notes });
    case 'row-checked':
      return withCheck(state, result.row, result.version, result.report);
    case 'planned':
      return costingPlan(withReview(state, { plan: result.plan }), result.plan);
    case 'plan-checked':
      return withReviewed(withReview(state, { earlierMarks: [] }), result.plan);
    case 'plan-rechecked':
      return withRecheck(state, result.plan);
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
    case 'apply-ended':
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
