import { groupBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import { distinctLines } from '../impact/detection.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { answererOf } from '../impact/movers.ts';
import { VERDICTS, worstFirst } from '../impact/verdict-wording.ts';
import type { Reason, Verdict } from '../impact/verdict.schema.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { PackageChange } from '../plan/resolution.schema.ts';

/** What a check report and a plan's review have in common. */
export type Checked = Pick<CheckReport, 'targets' | 'verdicts' | 'findings'>;

/** Upgrades with the same result, grouped so that it is shown once. */
export interface Outcome {
  /** The first stands for all. */
  verdicts: [Verdict, ...Verdict[]];
  /** Those that have lines. */
  findings: Finding[];
}

const TALLY_WORDS = { breaks: 'breaking', unknown: 'unknown', review: 'to review', clear: 'clear' };

/**
 * The worst come first. A package is grouped with its types. Packages without findings are grouped if their reasons are
 * equal.
 */
export function outcomesOf({ targets, verdicts, findings }: Checked): Outcome[] {
  const byPackage = groupBy(
    findings.filter(({ impacted }) => impacted),
    (finding) => finding.package,
  );
  const storyOf = (one: Verdict): string => {
    const name = answererOf(one.name, targets);
    return JSON.stringify([one.verdict, one.installs === false && one.needs, one.reasons, byPackage.has(name) && name]);
  };
  const isAnswerer = ({ name }: Verdict): boolean => byPackage.has(name);
  const ordered = worstFirst([...verdicts.filter(isAnswerer), ...verdicts.filter((one) => !isAnswerer(one))]);
  const stories = [...groupBy(ordered, storyOf).values()];
  // Workspaces that start from different versions have a verdict each, and a finding goes to the first that has it.
  const storyWith = (finding: Finding): Verdict[] | undefined => {
    const own = stories.filter((story) => story.some(({ name }) => name === finding.package));
    const isThere = ({ name, from }: Verdict): boolean =>
      targets.some(
        (one) => one.name === name && one.from === from && one.workspaces.some((at) => finding.workspaces.includes(at)),
      );
    return own.find((story) => story.some(isThere)) ?? own[0];
  };
  const told = groupBy([...byPackage.values()].flat(), storyWith);
  return stories.map((story) => ({ verdicts: story, findings: told.get(story) ?? [] }));
}

/** Whether a plan breaks something or lacks evidence, as for a tarball with a wrong hash. Such a plan is never called ready. */
export function isInDoubt({ review: { verdicts, coverage }, unknown }: Plan): boolean {
  const gaps = unknown.length + (coverage?.skipped.length ?? 0);
  return gaps > 0 || verdicts.some(({ verdict }) => verdict === 'breaks' || verdict === 'unknown');
}

export function sitesAt(level: Finding['level'], findings: Finding[]): Site[] {
  return findings.flatMap((finding) => (finding.level === level ? finding.sites : []));
}

/** The proof, unless the summary or the note has said all that it does. */
export function tellingProof({ kind, failsBuild, proof, note }: Finding): string | null {
  const isPlainlyGone =
    failsBuild && ['export-removed', 'member-removed', 'global-removed', 'option-removed'].includes(kind);
  return isPlainlyGone || (note && (kind === 'release-note' || kind === 'deprecated')) ? null : proof;
}

/** Such as `3 lines in 2 files`. */
export function extentOf(sites: Site[]): string {
  return `${counted(distinctLines(sites).length, 'line')} in ${counted(new Set(sites.map(({ file }) => file)).size, 'file')}`;
}

/** Such as `3 upgrades: 1 breaking, 2 clear.` */
export function tallyOf(verdicts: Verdict[]): string {
  const counts = VERDICTS.flatMap((word) => {
    const { length } = verdicts.filter(({ verdict }) => verdict === word);
    return length > 0 ? `${length} ${TALLY_WORDS[word]}` : [];
  });
  const refused = verdicts.filter(({ installs }) => installs === false).length;
  const refusal = refused > 0 ? ` ${refused} can't be installed.` : '';
  return `${counted(verdicts.length, 'upgrade')}: ${counts.join(', ')}.${refusal}`;
}

/** The verdict without the reasons that are told in another way. */
export function withoutReasons(verdict: Verdict, ...codes: Reason['code'][]): Verdict {
  return { ...verdict, reasons: verdict.reasons.filter(({ code }) => !codes.includes(code)) };
}

/** Why a report has no verdict. */
export function nothingMoved({ base, warnings, blockers }: CheckReport): string {
  if (base) return `No dependency has changed since the merge base with ${base.ref}.`;
  const pointer = warnings.find(({ code }) => code === 'already-locked');
  if (pointer) return pointer.message;
  return blockers.length > 0
    ? 'Nothing could be checked.'
    : 'Nothing moves, so there is nothing to check. To check what a branch has moved, run `apm check --base REF`. After an apply, `apm fix NAME` shows what is left.';
}

export function lockSummary(changes: PackageChange[]): string {
  const added = changes.filter(({ from }) => from.length === 0).length;
  const removed = changes.filter(({ to }) => to.length === 0).length;
  return `${counted(changes.length - added - removed, 'package')} moved, ${added} added, ${removed} removed`;
}

export function highestCleanSentences({ highestClean }: CheckReport): string[] {
  return Object.entries(highestClean).map(([name, version]) =>
    version === null
      ? `No newer version of ${name} was found to have no breaking finding.`
      : `The highest version of ${name} with no breaking finding is ${version}.`,
  );
}
