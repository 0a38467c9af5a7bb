import { gapInWords } from '../../evidence/gap-wording.ts';
import { groupBy, remembered } from '../../host/collections.ts';
import { readTextFile } from '../../host/files.ts';
import { counted, firstFew, plainLine, shellWord } from '../../host/plain-text.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Coverage, Finding, Site } from '../../impact/findings.schema.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { freshnessLines } from './freshness.ts';
import { impactMapText } from './impact-map.ts';
import { paragraphs, titled } from './layout.ts';
import { verdictLines } from './verdicts.ts';

const HEADINGS = { breaking: 'BREAKS', possible: 'MAY BREAK', deprecated: 'DEPRECATED' };
const MOST_FRAMES = 3;
const MOST_PLACES = 12;
const FRAME_WIDTH = 110;

export function checkText(report: CheckReport, directory: string): string {
  const { targets, verdicts, findings, coverage, blockers, warnings, freshness } = report;
  const files = new Map<string, string[]>();
  const lineAt = ({ file, line }: Site): string =>
    remembered(files, file, () => sourceLines(readTextFile(directory, file)?.text ?? ''))[line - 1] ?? '';
  const impacted = findings.filter((finding) => finding.impacted);
  const sections = [
    verdictLines(verdicts, ({ name }) => {
      const unasked = targets.find((target) => target.name === name && target.origin !== 'selected');
      return unasked ? plainLine(` (${unasked.reason})`) : '';
    }),
    ...impacted.map((finding) => findingLines(finding, lineAt)),
    uncheckedLines(coverage),
    targets.length > 0 ? [impactMapText(report.impactMap)] : [],
    blockers.map(({ message, remedy }) =>
      plainLine(
        `A plan would be blocked: ${message}${remedy.length > 0 ? ` Remedy: ${remedy.map(shellWord).join(' ')}` : ''}`,
      ),
    ),
    [...warnings.map(({ message }) => plainLine(message)), ...freshnessLines(freshness)],
    [...tallyLines(report), ...highestCleanLines(report)],
  ];
  return paragraphs(sections);
}

function findingLines(
  { level, summary, proof, sites, declaration, note }: Finding,
  lineAt: (site: Site) => string,
): string[] {
  const quoted = note?.evidenceRef
    ? labelled(`Release notes${note.version ? `, ${note.version}` : ''}:`, note.text)
    : [];
  const rest = sites.slice(MOST_FRAMES);
  const details = [
    ...sites.slice(0, MOST_FRAMES).flatMap((site) => frameOf(site, lineAt(site))),
    ...(rest.length > 0 ? [`Also at ${placesOf(rest)}`] : []),
    ...labelled(level === 'breaking' ? 'Proof:' : 'Why:', proof),
    ...(declaration
      ? [
          ...labelled('Before:', declaration.before ?? 'not declared'),
          ...labelled('After: ', declaration.after ?? 'not declared'),
        ]
      : []),
    ...quoted,
  ];
  return titled(`${HEADINGS[level]}  ${plainLine(summary)}`, details);
}

/** A long line is cut to the part around the site. */
function frameOf({ file, line, column, endLine, endColumn = column + 1 }: Site, text: string): string[] {
  const start = Math.max(
    text.search(/\S|$/),
    column - FRAME_WIDTH / 2 > 0 && text.length > FRAME_WIDTH ? column - FRAME_WIDTH / 2 : 0,
  );
  const lead = plainLine(text.slice(start, column - 1));
  const width = Math.max(1, ((endLine ?? line) === line ? endColumn : text.length + 1) - column);
  return [
    `${plainLine(file)}:${line}:${column}`,
    `  ${line} │ ${plainLine(text.slice(start, start + FRAME_WIDTH))}`,
    `  ${' '.repeat(String(line).length)} │ ${' '.repeat(lead.length)}${'^'.repeat(Math.min(width, FRAME_WIDTH / 2))}`,
  ];
}

function labelled(label: string, text: string): string[] {
  const indent = ' '.repeat(Math.min(label.length, 7));
  return text.split(/\r?\n/).map((line, index) => `${index === 0 ? label : indent} ${line}`);
}

function placesOf(sites: Site[]): string {
  const places = [...new Set(sites.map(({ file, line }) => `${plainLine(file)}:${line}`))];
  return firstFew(places, MOST_PLACES) + (places.length > MOST_PLACES ? ' (--json lists all)' : '');
}

function uncheckedLines({ unchecked, skipped, missingNotes }: Coverage): string[] {
  const skips = new Set(skipped.map(({ message }) => message));
  const lines = [
    ...[...skips].map(plainLine),
    ...[...groupBy(unchecked, ({ message }) => message)]
      .filter(([message]) => !skips.has(message))
      .flatMap(([message, sites]) => [plainLine(message), `  ${placesOf(sites)}`]),
    ...missingNotes.map((gap) => plainLine(gapInWords(gap))),
  ];
  return titled('NOT CHECKED', lines);
}

function tallyLines({ targets, findings, coverage }: CheckReport): string[] {
  if (targets.length === 0) return ['Nothing moves, so there is nothing to check.'];
  const count = (level: Finding['level']): number =>
    findings.filter((one) => one.level === level && one.impacted).length;
  const unmatched = findings.filter(({ impacted }) => !impacted).length;
  const checked =
    coverage.uses === 0
      ? 'No use was found in the source.'
      : `Checked ${coverage.checked} of ${counted(coverage.uses, 'use')}.`;
  return [
    `${count('breaking')} breaking, ${count('possible')} possible, ${count('deprecated')} deprecated. ${checked}`,
    ...(unmatched > 0
      ? [
          `${counted(unmatched, 'breaking note')} matched nothing in the source; --json lists ${unmatched === 1 ? 'it' : 'them'}.`,
        ]
      : []),
  ];
}

function highestCleanLines({ highestClean }: CheckReport): string[] {
  return Object.entries(highestClean).map(([name, version]) =>
    version === null
      ? `No newer version of ${name} was found to have no breaking finding.`
      : `The highest version of ${name} with no breaking finding is ${version}.`,
  );
}
