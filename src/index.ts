export type { AdvisoryChanges, DependencyAdvisories, Vulnerability } from './advisories/advisories.schema.ts';
export type { ApplyPreview, ApplySummary, UndoSummary } from './apply/apply.schema.ts';
export type { EditOffer, FixSummary, RemainingLine } from './apply/fix/fix.schema.ts';
export type { Migration } from './apply/migrations/migration.schema.ts';
export type { VerifyReport } from './apply/verify/verify.schema.ts';
export { selectionsFor } from './candidates/candidates.ts';
export type { Candidate, Flag, ListReport, VersionsReport } from './candidates/list.schema.ts';
export type { StatusReport } from './candidates/status.schema.ts';
export type { Qualification } from './checklist/qualification/qualification.schema.ts';
export type { ReleaseNotes } from './evidence/evidence.schema.ts';
export type { CacheReport } from './host/cache.schema.ts';
export { ApmError } from './host/errors.ts';
export type { Preferences } from './host/preferences.ts';
export type { Progress, Task } from './host/task.ts';
export type { Coverage, Finding, Site } from './impact/findings.schema.ts';
export type { Verdict } from './impact/verdict.schema.ts';
export type { Element, QueryRequest, QueryResponse } from './inspect/protocol.schema.ts';
export type { Comparison, InspectReport, Lane, Measure, PreviewReport, WhyReport } from './inspect/report.schema.ts';
export { readSnapshot, saveSnapshot } from './inspect/snapshot/snapshot-file.ts';
export type { Snapshot } from './inspect/snapshot/snapshot.schema.ts';
export { advisories } from './library/advisories.ts';
export { type ApplyOptions, apply, previewApply } from './library/apply.ts';
export type { AuditReport, AuditedAdvisory } from './library/audit.schema.ts';
export { type AuditOptions, audit } from './library/audit.ts';
export { cache } from './library/cache.ts';
export { type CheckOptions, check } from './library/check.ts';
export type { ProjectOptions } from './library/context.ts';
export {
  type FixOptions,
  type FixPreview,
  type FixSource,
  dryRunFix,
  fix,
  planFix,
  previewFix,
} from './library/fix.ts';
export { type HoldOptions, hold, holds, releaseHold } from './library/hold.ts';
export { type InspectOptions, compareSnapshots, inspect, why } from './library/inspect.ts';
export { Inspector } from './library/inspector.ts';
export { type ListOptions, type ListUpdate, list } from './library/list.ts';
export { type PlanOptions, checkPlan, plan } from './library/plan.ts';
export { preferences, setPreference } from './library/preferences.ts';
export { type PreviewOptions, preview } from './library/preview.ts';
export { type SourceExcerpt, sourceAround } from './library/project-files.ts';
export { type QualifyOptions, qualify } from './library/qualify.ts';
export { QuerySession } from './library/query-session.ts';
export { type ReleaseNotesOptions, releaseNotes } from './library/release-notes.ts';
export { status } from './library/status.ts';
export { type SurveyOptions, survey } from './library/survey.ts';
export { type Trial, type TryOptions, tryPlan } from './library/try.ts';
export { type UndoOptions, undo } from './library/undo.ts';
export { type UsageOptions, usage } from './library/usage.ts';
export { type VerifyOptions, verify } from './library/verify.ts';
export { transitivePackages, versions } from './library/versions.ts';
export { Workbench, type WorkbenchOptions } from './library/workbench.ts';
export type { CheckReport } from './plan-file/check.schema.ts';
export { readCheckReport, readPlan, savePlan } from './plan-file/documents.ts';
export { checkAnnotations } from './reports/annotations.ts';
export { checkMarkdown } from './reports/markdown/check.ts';
export { planMarkdown } from './reports/markdown/plan.ts';
export { checkSarif } from './reports/sarif.ts';
export { markOf, unreviewed, withImpactMapConfirmed, withMark } from './plan-file/marks.ts';
export type { Mark, Plan } from './plan-file/plan.schema.ts';
export type { Planner, PlannerRequest, PlannerRound, PlannerTarget } from './plan/planners/planner.ts';
export type { Blocker, Target } from './plan/resolution.schema.ts';
export type { Level } from './plan/targets/levels.ts';
export type { HoldsReport, ProjectConfig } from './project/holds/holds.schema.ts';
export type { RegistrySource } from './registry/lookups.ts';
export { clearSelections } from './survey/clear-selections.ts';
export type { SurveyGroup, SurveyReport } from './survey/survey.schema.ts';
export type { TryReport } from './trial/try.schema.ts';
export type { UsageReport } from './usage/usage.schema.ts';
