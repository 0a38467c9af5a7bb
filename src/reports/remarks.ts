import { uniqueBy } from '../host/collections.ts';
import { plainText } from '../host/plain-text.ts';
import { lineOf } from '../impact/detection.ts';
import type { Finding } from '../impact/findings.schema.ts';
import { moveOf, verdictSentences } from '../impact/verdict-wording.ts';
import type { Verdict } from '../impact/verdict.schema.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { withoutReasons } from './outcomes.ts';
import { type Place, type SourceLines, clipped } from './sources.ts';

/** Something to say at one line. Annotations and SARIF are two spellings of these. */
export interface Remark {
  rule: Finding['kind'] | 'not-installable' | 'verdict-unknown' | 'verdict-review';
  level: 'error' | 'warning' | 'note';
  /** The same for every line of one cause, whatever the wording and the versions. */
  cause: string;
  title: string;
  message: string;
  place: Place;
}

const LEVELS = { breaking: 'error', possible: 'warning', deprecated: 'note' } as const;
const TITLES = { breaking: 'breaks this line', possible: 'may break this line', deprecated: 'deprecates this' };
const LONGEST_PART = 1000;

/** A remark at each line of each finding. What has no line of its own stands at the package's declaration. */
export function remarksOf(report: CheckReport, sources: SourceLines): Remark[] {
  const { findings, verdicts, targets, coverage, warnings } = report;
  const atManifest = (cause: string, path: string, message: string): Remark => ({
    rule: 'verdict-unknown',
    level: 'warning',
    cause,
    title: 'Not checked',
    message,
    place: sources.declarationOf('', [path]),
  });
  return [
    ...findings.flatMap(findingRemarks),
    ...verdicts.flatMap((verdict, index) =>
      verdictRemarks(verdict, report, sources.declarationOf(verdict.name, targets[index]?.workspaces ?? [])),
    ),
    ...coverage.skipped
      .filter(({ reason }) => reason === 'not-compared')
      .map(({ name, reason, message }) => atManifest(reason, name, message)),
    ...warnings
      .filter(({ code }) => code === 'already-locked')
      .map(({ code, message }) => atManifest(code, '.', message)),
  ].map((remark) => ({ ...remark, title: plainText(remark.title), message: plainText(remark.message) }));
}

function findingRemarks({ id, kind, level, package: name, summary, proof, note, sites }: Finding): Remark[] {
  const quotation = note?.evidenceRef ? [`From its notes: ${note.text}`] : [];
  const message = [summary, proof, ...quotation].map((part) => clipped(part, LONGEST_PART)).join('\n');
  const title = `${name} ${TITLES[level]}`;
  return uniqueBy(sites, lineOf).map((place) => ({
    rule: kind,
    level: LEVELS[level],
    cause: id,
    title,
    message,
    place,
  }));
}

function verdictRemarks(verdict: Verdict, { blockers }: CheckReport, place: Place): Remark[] {
  const remark = (rule: Remark['rule'], level: Remark['level'], outcome: string, sentences: string[]): Remark[] => {
    const title = `${moveOf(verdict)} ${outcome}`;
    const message = [`${title}.`, ...sentences.map((part) => clipped(part, LONGEST_PART))].join('\n');
    return sentences.length > 0 ? [{ rule, level, cause: `${rule} ${verdict.name}`, title, message, place }] : [];
  };
  const refusal = verdictSentences({ ...verdict, reasons: [] });
  const causes = blockers.filter((one) => refusal.length > 0 && one.package === verdict.name);
  const open = withoutReasons(verdict, 'broken-lines', 'leads').reasons.map(({ message }) => message);
  return [
    ...remark('not-installable', 'error', "can't be installed", [...causes.map(({ message }) => message), ...refusal]),
    ...(verdict.verdict === 'unknown' ? remark('verdict-unknown', 'warning', 'is unknown', open) : []),
    ...(['review', 'breaks'].includes(verdict.verdict) ? remark('verdict-review', 'note', 'needs a review', open) : []),
  ];
}
