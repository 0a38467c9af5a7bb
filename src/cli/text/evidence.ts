import { gapInWords } from '../../evidence/gap-wording.ts';
import { counted, plainLine, withoutCredentials } from '../../host/plain-text.ts';
import type { Coverage, Finding, Site } from '../../impact/findings.schema.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import type { SourceLines } from '../../reports/sources.ts';
import { impactMapText } from './impact-map.ts';
import { titled } from './layout.ts';
import { placesByCause, placesOf } from './verdicts.ts';

const HEADINGS = { breaking: 'BREAKS', possible: 'MAY BREAK', deprecated: 'DEPRECATED' };
const MOST_FRAMES = 3;
const FRAME_WIDTH = 110;

/** What `check --verbose` adds: every finding in full, all that was not checked, and the impact map. */
export function evidenceBlocks(report: CheckReport, sources: SourceLines): string[][] {
  const { findings, coverage, impactMap } = report;
  return [
    ...findings.filter(({ impacted }) => impacted).map((finding) => findingLines(finding, sources)),
    uncheckedLines(coverage),
    [impactMapText(impactMap)],
    tallyLines(report),
  ];
}

function findingLines({ level, summary, proof, sites, declaration, note }: Finding, sources: SourceLines): string[] {
  const quoted = note?.evidenceRef
    ? labelled(`Release notes${note.version ? `, ${note.version}` : ''}:`, note.text)
    : [];
  const rest = sites.slice(MOST_FRAMES);
  const details = [
    ...sites.slice(0, MOST_FRAMES).flatMap((site) => frameOf(site, withoutCredentials(sources.lineAt(site)))),
    ...(rest.length > 0 ? [`Also at ${placesOf(rest, Infinity)}`] : []),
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

function uncheckedLines({ unchecked, skipped, missingNotes }: Coverage): string[] {
  const skips = new Set(skipped.map(({ message }) => message));
  const lines = [
    ...[...skips].map(plainLine),
    ...placesByCause(
      unchecked.filter(({ message }) => !skips.has(message)),
      Infinity,
    ),
    ...missingNotes.map((gap) => plainLine(gapInWords(gap))),
  ];
  return titled('NOT CHECKED', lines);
}

function tallyLines({ findings, coverage }: CheckReport): string[] {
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
