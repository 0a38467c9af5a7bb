import { sortedBy, uniqueBy } from '../host/collections.ts';
import { describedFailure } from '../host/errors.ts';
import type { Answer } from '../impact/analysis.ts';
import { distinctLines } from '../impact/detection.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { VERDICTS, worstOf } from '../impact/verdict-wording.ts';
import { isClearing, weightOf } from '../impact/verdicts.ts';
import type { GroupMembers, SurveyGroup } from './survey.schema.ts';

/** What a group's row says of one answer. */
export type Judgement = Omit<SurveyGroup, keyof GroupMembers | 'held' | 'highestClear'>;

export function judgementOf(
  { verdicts, findings, upgrade }: Answer,
  leader: string,
  repairableLines: number,
): Judgement {
  const sitesAt = (level: Finding['level']): Site[] =>
    findings.flatMap((one) => (one.level === level ? one.sites : []));
  const [broken, leads] = [sitesAt('breaking'), sitesAt('possible')];
  const verdict = worstOf(verdicts) ?? 'unknown';
  const reasons = sortedBy(
    verdicts.flatMap(({ name, reasons: own }) => own.map((reason) => ({ ...reason, package: name }))),
    (reason) => VERDICTS.indexOf(weightOf(reason)),
    (reason) => Number(reason.package !== leader),
  ).filter((reason) => verdict === 'clear' || weightOf(reason) !== 'clear');
  const blockers = upgrade.blockers.map(({ code, message, package: name, remedy }) => ({
    code,
    message,
    remedy,
    package: name ?? leader,
    blocks: true as const,
  }));
  const installs = verdicts.map((one) => one.installs);
  return {
    verdict,
    installs: installs.includes(false) ? false : installs.includes(null) ? null : true,
    reasons: uniqueBy([...reasons, ...blockers], ({ message }) => message),
    breakingLines: distinctLines(broken).length,
    repairableLines,
    leads: distinctLines(leads).length,
    files: new Set([...broken, ...leads].map(({ file }) => file)).size,
  };
}

/** The reasons that depend on the state of the registry or the machine, and so may be temporary. */
const PASSING = ['not-analysed', 'unread-package', 'unread-advisories', 'manager-missing', 'resolver-failed'];

/** Whether one of these could be gone on another try, with nothing changed in the project. */
export function mayPass(reasons: { code: string }[]): boolean {
  return reasons.some(({ code }) => PASSING.includes(code)) || hangsOnNotes(reasons);
}

/** Whether only notes that could not be read keep an upgrade from being clear. */
export function hangsOnNotes(reasons: { code: string }[]): boolean {
  const doubts = reasons.filter(({ code }) => !isClearing(code));
  return doubts.length > 0 && doubts.every(({ code }) => code === 'unread-notes');
}

export function failedJudgement(error: unknown, leader: string): Judgement {
  const reasons = [{ code: 'not-analysed', message: describedFailure(error).message, package: leader }];
  return { verdict: 'unknown', installs: null, reasons, breakingLines: 0, repairableLines: 0, leads: 0, files: 0 };
}
