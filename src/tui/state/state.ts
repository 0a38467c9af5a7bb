import type { DependencyAdvisories } from '../../advisories/advisories.schema.ts';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import type { Candidate, ListReport, VersionsReport } from '../../candidates/list.schema.ts';
import type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
import type { Progress } from '../../host/task.ts';
import type { Site } from '../../impact/findings.schema.ts';
import type { AuditedAdvisory } from '../../library/audit.schema.ts';
import type { PreviewReport } from '../../inspect/report.schema.ts';
import type { SourceExcerpt } from '../../library/project-files.ts';
import type { Trial } from '../../library/try.ts';
import type { Workbench } from '../../library/workbench.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import type { Mark, Plan } from '../../plan-file/plan.schema.ts';
import type { SurveyReport } from '../../survey/survey.schema.ts';
import type { ApplyJob, ApplyState } from './apply-state.ts';
import type { InspectorJob, InspectorState } from './inspector-state.ts';

/** Everything that the session knows. It lives outside React, and only the reducer makes a new one. */
export interface State {
  view: View;
  list: ListState;
  review: ReviewState;
  apply: ApplyState;
  survey: SurveyState;
  inspector: InspectorState;
  jobs: Partial<Record<JobName, JobStatus>>;
  /** What the last event asks of the world. */
  effects: Effect[];
}

export type Step = 'select' | 'plan' | 'map' | 'findings' | 'checklist' | 'export' | 'confirm' | 'apply';
export type Overlay =
  'help' | 'versions' | 'transitive' | 'roots' | 'notices' | 'tree' | 'snapshot' | 'downloads' | 'diff';
export type ScreenName = Step | Overlay;

export interface Size {
  columns: number;
  rows: number;
}

export interface View {
  size: Size;
  /** For a screen reader: one pane under the other, and nothing animated. */
  linear: boolean;
  step: Step;
  /** Screens over the step, the topmost last. */
  overlays: Overlay[];
  places: Partial<Record<ScreenName, Place>>;
  prompt: Prompt | null;
  /** The answer to the last key. The next key clears it. */
  notice: Notice | null;
  help: HelpRow[];
}

/** Where the user is on one screen. */
export interface Place {
  /** An entry's id, so that the cursor follows the entry. Null rests on the filter's exact match, or the first. */
  cursor: string | null;
  filter: string;
  /** The movement keys scroll the detail pane, by `scroll` lines so far. */
  reading: boolean;
  scroll: number;
  /** Which of the entry's sites is shown. */
  site: number;
  /** Rows that are folded away at first are shown. */
  unfolded: boolean;
}

export interface Prompt {
  purpose: 'filter' | 'note' | 'hold' | 'scripts' | 'file' | 'context' | 'addition';
  text: string;
  /** The text is a suggestion, which typing replaces. */
  offered: boolean;
  /** The row that the text is about, which the cursor may have lost by the time it is typed. */
  row?: Row;
}

export interface Notice {
  kind: 'done' | 'refused' | 'failed' | 'unsaved' | 'question';
  text: string;
}

export interface HelpRow {
  keys: string;
  description: string;
  general: boolean;
  refusal: string | null;
}

export interface Row extends Candidate {
  id: string;
  transitive: boolean;
}

export interface ListState {
  root: string | undefined;
  report: ListReport | null;
  /** Whether the counts of files and call sites are in. */
  scanned: boolean;
  rows: Row[];
  /** The version chosen for each selected row, by its id. */
  choices: ReadonlyMap<string, string>;
  /** What the user chose in this session, and what they had stored before. Null where they have not said. */
  keepOperator: { chosen: boolean | null; stored: boolean | null };
  /** The checks of each row, by its id and then by version. */
  checks: ReadonlyMap<string, ReadonlyMap<string, CheckReport>>;
  highestClean: ReadonlyMap<string, string | null>;
  advisories: DependencyAdvisories | null;
  /** The advisories whose cure a hold forbids. */
  heldCures: AuditedAdvisory[];
  /** The rows stand in the order of their verdicts, and not in their rank. */
  byVerdict: boolean;
  picker: { row: Row; versions: VersionsReport['versions'] } | null;
  transitive: Row[];
  /** The release notes in the detail pane, while the user reads it. */
  notes: ReleaseNotes | null;
}

export interface SurveyState {
  report: SurveyReport | null;
  /** A survey has ended, and nothing has changed since. */
  isWhole: boolean;
  /** What to run next: a survey, or only a look at the verdicts that are stored. */
  due: 'all' | 'known' | null;
  /** The selections that were made for the user, once they have asked for all that is clear. */
  taken: string[] | null;
  /** What still waits for the survey's end: selecting what is clear, and then planning it too. */
  awaiting: 'selection' | 'plan' | null;
}

export interface PlanRequest {
  picks: { row: Row; version: string }[];
  keepOperator: boolean;
  withCompanions: boolean;
  trustProject: boolean;
  /** The plan is checked as soon as it is ready. */
  checksAtOnce: boolean;
  /** Set where the picks are all that this survey calls clear. The library leaves out what is not clear together. */
  surveyed: SurveyReport | null;
}

export interface SavedPlan {
  /** As the user wrote it. */
  name: string;
  path: string;
  plan: Plan;
}

export type Offers = Awaited<ReturnType<Workbench['offers']>>;

export interface ReviewState {
  /** What the plan was made from. Null for a plan that was read from a file. */
  request: PlanRequest | null;
  plan: Plan | null;
  /** The plan's change in cost, once it has been worked out. */
  cost: PreviewReport | null;
  /** Marks from earlier plans of this session, for the findings that come back. */
  earlierMarks: Mark[];
  /** The ids of the edits that an earlier plan had, to be taken again where they are offered. */
  earlierEdits: string[];
  /** The user asked for all proved edits before they were known. */
  awaitsProved: boolean;
  /** The file that was last written, and the plan as it is there. */
  saved: SavedPlan | null;
  /** Each change to the plan is written to that file. */
  autosave: boolean;
  /** The git revision, where the plan stands for what a branch has already changed. */
  base: string | null;
  /** The edits that can be taken, and the words on each finding. Null until they are known for these findings. */
  offers: Offers | null;
  /** How the project's scripts fared on the plan. Any edit drops it. */
  trial: Trial | null;
  /** A file has changed since the last check began. */
  isOutOfDate: boolean;
  /** The source around the site in view, or why it can't be shown. */
  source: { site: Site; excerpt: SourceExcerpt | null; problem: string | null } | null;
}

/** Long work. One job of each name runs at a time. */
export type Job =
  | { name: 'list'; refresh: boolean; isQuiet: boolean }
  | { name: 'survey' | 'known-verdicts' }
  | { name: 'advisories' | 'held-cures' }
  | { name: 'hold'; row: Row; reason: string | null }
  | { name: 'versions'; row: Row }
  | { name: 'transitive' }
  | { name: 'notes'; row: Row; from: string; to: string }
  | { name: 'check-row'; row: Row; version: string; highestClean: boolean }
  | { name: 'plan'; request: PlanRequest }
  | { name: 'check-plan'; plan: Plan }
  | { name: 'recheck' | 'offers'; plan: Plan; base: string | null }
  | { name: 'take-edits'; plan: Plan; ids: string[] }
  | { name: 'check-branch'; base: string }
  | { name: 'try'; plan: Plan; scripts: string[]; runScripts?: boolean }
  | { name: 'verify'; plan: Plan; base: string | undefined; outcome: FixSummary }
  | { name: 'watch' }
  | ApplyJob
  | InspectorJob;
export type JobName = Job['name'];

export type JobStatus = { job: Job; label: string } & (
  | { status: 'running'; progress: Progress | null }
  | { status: 'failed'; code: string; message: string; hint: string | null }
  | { status: 'cancelled' }
);

export type Effect =
  | { type: 'start'; job: Job }
  | { type: 'cancel'; name: JobName }
  | { type: 'export'; plan: Plan; name: string; path: string | null }
  | { type: 'autosave'; saved: SavedPlan }
  | { type: 'read-source'; site: Site }
  | { type: 'edit'; site: Site }
  | { type: 'store-keep-operator'; value: boolean }
  | { type: 'menu-key'; sequence: string }
  | { type: 'quit' };
