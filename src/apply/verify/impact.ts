import { removedUses } from '../../branch/source-edits.ts';
import { groupBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { counted } from '../../host/plain-text.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import { bySite, lineOf, placeOf } from '../../impact/detection.ts';
import type { Coverage, Finding, Site } from '../../impact/findings.schema.ts';
import type { CompilerError } from '../../impact/job.ts';
import type { Use } from '../../impact/uses.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import { verdictsOf, weightOf } from '../../impact/verdicts.ts';
import { judgedIds, marksFor } from '../../plan-file/marks.ts';
import type { Plan, Review } from '../../plan-file/plan.schema.ts';
import type { Project } from '../../project/project.ts';
import { readableText } from '../../project/readable-text.ts';
import type { EarlierState } from './earlier-state.ts';
import type { NewErrors } from './new-errors.ts';
import { checkOf } from './checks.ts';
import type { Check, OpenUse, ScriptRun } from './verify.schema.ts';

export interface Recheck {
  project: Project;
  earlier: EarlierState;
  answer: Answer;
  compiled: NewErrors;
  /** The edits that were checked in place of what is on disk. */
  overlay?: Map<string, string | null>;
}

export interface Impact {
  check: Check;
  verdicts: Verdict[];
  waived: Finding[];
  newFaults: Finding[];
  toJudge: OpenUse[];
}

type FaultFacts = Pick<Finding, 'kind' | 'package' | 'level' | 'failsBuild' | 'proof'>;

const NEW_ERROR: FaultFacts = {
  kind: 'compiler-error',
  package: '',
  level: 'breaking',
  failsBuild: true,
  proof: 'The project did not have this error before the upgrade.',
};
const UNPROVED: Omit<FaultFacts, 'package'> = {
  kind: 'unclassified',
  level: 'possible',
  failsBuild: false,
  proof: "The line was written for the upgrade, and apm can't tell whether it works.",
};

/**
 * Judges the source as it is now. It takes the verdicts of a new check, leaves out what the review waived and what a
 * passing script has proved, and adds the new errors of the build.
 */
export function impactOf(plan: Plan, recheck: Recheck, scripts: ScriptRun[]): Impact {
  const { answer, compiled, earlier } = recheck;
  const { review } = plan;
  const open = openFindings(plan, answer.findings);
  const waived = answer.findings.filter((finding) => finding.impacted && !open.includes(finding));
  const findings = answer.findings.filter((finding) => !waived.includes(finding));
  const names = answer.upgrade.targets.map(({ name }) => name);
  const settled = afterScripts(answer.uses, scripts);
  const verdicts = verdictsOf({
    ...answer,
    findings,
    uses: settled,
    explanations: new Map([...removedUses(names, earlier.edits), ...answer.explanations]),
  });

  const breaks = findings.flatMap(({ level, summary, sites }) =>
    level === 'breaking' ? sites.map((site) => ({ site, summary })) : [],
  );
  const told = new Set(breaks.map(({ site }) => lineOf(site)));
  const errors = compiled.errors.filter((error) => !told.has(lineOf(error)));
  const unproved = unprovedRepairs(review, recheck);
  const { checked, uses } = answer.coverage;
  const check = checkOf(
    'impact',
    [...breaks.map(({ site, summary }) => `${placeOf(site)} ${summary}`), ...errors.map(errorLine)],
    [
      ...verdicts.flatMap(({ name, reasons }) =>
        reasons.filter((one) => weightOf(one) === 'unknown').map(({ message }) => `${name}: ${message}`),
      ),
      ...compiled.skipped.map(({ message }) => message),
      ...compiled.undated.map(
        (error) =>
          `${errorLine(error)} Neither this machine nor git has the source from before the plan, to tell if that is new.`,
      ),
      ...unproved.map((use) => `${placeOf(use)} ${use.message}`),
    ],
    [`checked ${checked} of ${counted(uses, 'use')}`],
  );
  const broken = new Set([...told, ...errors.map(lineOf)]);
  const newFaults = [
    ...errors.filter(({ inPackage }) => !inPackage).map((error) => faultAt(error, wordsOf(error), NEW_ERROR)),
    ...unproved
      .filter((use) => !broken.has(lineOf(use)))
      .map((use) => faultAt(use, use.message, { ...UNPROVED, package: use.package })),
  ];
  return { check, verdicts, waived, newFaults, toJudge: openUses(review, answer.findings, settled) };
}

function openUses(review: Review, findings: Finding[], uses: Use[]): OpenUse[] {
  const judged = judgedIds(review, findings);
  const at = ({ file, line, column, via }: Site, cause: OpenUse['cause'], message: string): OpenUse => ({
    file,
    line,
    column,
    via,
    cause,
    message,
  });
  return bySite([
    ...findings
      .filter(({ id, level, impacted }) => level === 'possible' && impacted && !judged.has(id))
      .flatMap(({ sites, summary }) => sites.map((site) => at(site, 'lead', summary))),
    ...uses.flatMap((use) => (use.gap ? at(use, 'unchecked', use.gap.message) : [])),
  ]);
}

function faultAt({ file, line, column, via }: Site, summary: string, facts: FaultFacts): Finding {
  const unexplained = { workspaces: [], impacted: true, symbol: null, declaration: null, note: null };
  return { ...facts, ...unexplained, id: stableId(file, summary), summary, sites: [{ file, line, column, via }] };
}

/**
 * The findings that affect the project and that the review has not waived. A finding that fails the build can't be
 * waived.
 */
export function openFindings({ review }: Plan, findings: Finding[]): Finding[] {
  const dismissed = new Set(
    marksFor(review, findings).flatMap(({ id, state }) => (state === 'not-applicable' ? id : [])),
  );
  return findings.filter(({ id, impacted, failsBuild }) => impacted && (failsBuild || !dismissed.has(id)));
}

function errorLine(error: CompilerError): string {
  return `${placeOf(error)} ${wordsOf(error)}`;
}

function wordsOf({ code, message }: CompilerError): string {
  return `${code ? `TS${code}: ` : ''}${message.split('\n')[0]}`;
}

/** A script that passed proves its own commands. It also proves the configs of the tools that it ran. */
function afterScripts(uses: Use[], scripts: ScriptRun[]): Use[] {
  const hasRun = ({ tooling, workspace }: Use): boolean =>
    scripts.some((run) => run.status === 'passed' && run.name === tooling?.script && run.workspace === workspace);
  const ran = new Set(uses.filter(hasRun).map(({ target, workspace }) => `${target} ${workspace}`));
  const wasRead = (use: Use): boolean =>
    use.via === 'config' && use.tooling?.isOwn === true && ran.has(`${use.target} ${use.workspace}`);
  return uses.map((use) => (hasRun(use) || wasRead(use) ? { ...use, gap: undefined } : unexcused(use)));
}

/** That the new version still knows a command or a setting is enough for a review, and proves nothing. */
function unexcused(use: Use): Use {
  return use.gap ? { ...use, gap: { ...use.gap, isFamiliar: false } } : use;
}

/**
 * Finds repairs that may be wrong. A cast can hide a wrong repair, and in JavaScript a wrong repair also fails with the
 * old version. Both leave a use that can't be judged.
 *
 * Such a use counts if its line is new. If the earlier source is lost, it counts if a broken file has more such uses
 * than the plan had.
 */
function unprovedRepairs(
  { findings, coverage: planned }: Review,
  { project, earlier, answer, overlay }: Recheck,
): Coverage['unchecked'] {
  const unchecked = answer.coverage.unchecked.filter(
    ({ via, reason }) => via === 'import' && reason !== 'unknown-result',
  );
  const { edits } = earlier;
  if (edits) {
    const linesOf = (text: string): string[] => sourceLines(text).map((line) => line.trim());
    return [...groupBy(unchecked, ({ file }) => file)].flatMap(([file, uses]) => {
      if (!edits.has(file)) return [];
      const then = new Set(linesOf(edits.get(file) ?? ''));
      const now = linesOf(overlay?.get(file) ?? readableText(project, file));
      return uses.filter(({ line }) => !then.has(now[line - 1] ?? ''));
    });
  }
  const broken = new Set(
    findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(({ file }) => file) : [])),
  );
  const [then, now] = [planned?.unchecked ?? [], unchecked].map((uses) => groupBy(uses, ({ file }) => file));
  const hasMore = (file: string): boolean => (now?.get(file)?.length ?? 0) > (then?.get(file)?.length ?? 0);
  return unchecked.filter(({ file, reason }) => reason === 'error-in-both' || (broken.has(file) && hasMore(file)));
}
