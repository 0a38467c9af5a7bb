import { describeVulnerability } from '../../advisories/wording.ts';
import { counted } from '../../host/plain-text.ts';
import { verdictSentences } from '../../impact/verdict-wording.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { describeHold } from '../../project/holds/hold.ts';
import { toolingInWords } from '../../usage/usage-index.ts';
import { isPending, versionInQuestion } from '../state/rows.ts';
import { curesHeldBy } from '../state/standings.ts';
import type { Row, State } from '../state/state.ts';
import { type Line, accent, bad, joined, line, muted, warning } from '../text/line.ts';
import { blocks, paragraph, section } from '../text/paragraph.ts';
import { failureText } from './job-text.ts';
import { moveTitle } from './moves.ts';
import { advisoryText, surveyText } from './select-standing.ts';
import { findingList, siteName } from './sites.ts';
import { companionsIn, fullVerdict, verdictList } from './verdict.ts';

const USES: Record<Exclude<Row['use'], 'imported'>, string> = {
  types: 'Provides types',
  scripts: 'Used by scripts',
  config: 'Used by configuration',
  templates: 'Used by templates',
  styles: 'Used by stylesheets',
  'no-import-found': 'No import found',
};

const SOURCES: Record<Row['currentSource'], string | null> = {
  lock: null,
  unknown: null,
  installed: 'There is no lock: the current version is the one installed.',
  range: 'No lock or install gives a version, so the current one is the newest in range.',
};

export function rowDetail(state: State, row: Row, width: number): Line[] {
  const version = versionInQuestion(state.list, row);
  const title = moveTitle(row.name, row.current, version, width);
  const check = checkOf(state, row, version, width);
  const facts = [...paragraph(reachOf(row, state.list.scanned), width, 'muted'), ...cautionsOf(row, width)];
  // A check was asked for, so it comes first.
  return [
    ...title,
    ...blocks(
      check,
      holdOf(state, row, width),
      check.length === 0 && surveyText(state, row, width),
      facts,
      advisoryText(state, row, width),
      section('You use, and how often', symbolsOf(row, width)),
      section('Used outside the code', toolingOf(row, width)),
      section('Declared in', declarationsOf(row, width)),
    ),
  ];
}

function reachOf(row: Row, scanned: boolean): string {
  if (row.transitive) return 'Transitive: only the lock moves, and the version must fit the ranges of its parents.';
  const use =
    row.use === 'imported'
      ? `Imported in ${counted(row.importingFiles, 'file')} · ${counted(row.callSites, 'call site')}`
      : USES[row.use];
  const alias = row.packageName !== row.name && `alias of ${row.packageName}`;
  return [
    scanned ? use : 'Source not scanned yet',
    row.majorsBehind && `${counted(row.majorsBehind, 'major')} behind`,
    alias,
  ]
    .filter(Boolean)
    .join(' · ');
}

function cautionsOf(row: Row, width: number): Line[] {
  const cautions = [
    ...row.flags.map(({ code, message }) => (code === 'needs-newer-node' ? `${message}. ${fitOf(row)}` : message)),
    SOURCES[row.currentSource],
  ];
  return [
    ...(row.cause && !isPending(row) ? paragraph(`Unknown: ${row.cause.message}`, width, 'plain', bad('! ')) : []),
    ...cautions.flatMap((text) => (text ? paragraph(text, width, 'plain', warning('! ')) : [])),
  ];
}

function fitOf({ highestForNode, current }: Row): string {
  if (highestForNode === null) return 'No version fits.';
  return highestForNode === current ? 'No newer version fits.' : `${highestForNode} is the newest that fits.`;
}

function holdOf(state: State, row: Row, width: number): Line[] {
  if (!row.held) return [];
  const hidden = curesHeldBy(state, row).map(
    (one) => `The hold hides the cure, ${one.fix.join(' ')}, of ${describeVulnerability(one)}`,
  );
  return [
    ...paragraph(`It is ${describeHold(row.held)}.`, width, 'plain', muted('– ')),
    ...hidden.flatMap((text) => paragraph(text, width, 'plain', bad('⚑ '))),
  ];
}

function checkOf({ list, jobs }: State, row: Row, version: string | null, width: number): Line[] {
  const last = jobs['check-row'];
  if (last?.status === 'failed' && last.job.name === 'check-row' && last.job.row.id === row.id)
    return failureText(last, width);
  const report = list.checks.get(row.id)?.get(version ?? '');
  const clean = list.highestClean.get(row.id);
  const cleanText = clean
    ? `${clean} is the highest with no breaking finding. s selects it.`
    : 'No newer version is known to be free of breaking findings.';
  return [
    ...(clean === undefined ? [] : paragraph(cleanText, width, 'plain', accent('→ '))),
    ...(report ? reportText(report, row, width) : []),
  ];
}

function reportText(report: CheckReport, row: Row, width: number): Line[] {
  const findings = report.findings.filter(({ impacted }) => impacted);
  const companions = companionsIn(report, row.name).join(', ');
  const { skipped, unchecked } = report.coverage;
  const gaps = [
    ...skipped.map(({ message }) => message),
    ...unchecked.map((use) => `${siteName(use)}: ${use.message}`),
  ];
  return blocks(
    [
      joined([fullVerdict(report), report.blockers.length > 0 && bad('! blocked')]),
      ...(report.verdicts.length > 1
        ? verdictList(report.verdicts, width)
        : report.verdicts.flatMap(verdictSentences).flatMap((sentence) => paragraph(sentence, width, 'muted'))),
      ...(companions ? paragraph(`This includes ${companions}, which must move with it.`, width) : []),
    ],
    findingList(findings, width),
    section(
      'Not checked',
      gaps.flatMap((gap) => paragraph(gap, width, 'plain', warning('? '))),
    ),
    section(
      'A plan would be blocked',
      report.blockers.flatMap(({ message }) => paragraph(message, width, 'plain', bad('! '))),
    ),
  );
}

function symbolsOf(row: Row, width: number): Line[] {
  const symbols = row.symbols.map((one) => (one.name === '*' ? { ...one, name: 'the whole module' } : one));
  const nameWidth = Math.min(width - 6, Math.max(...symbols.map(({ name }) => name.length)));
  return symbols.map(({ name, sites }) => line('  ', name.padEnd(nameWidth), muted(` ${String(sites).padStart(3)}`)));
}

function toolingOf({ tooling, toolingSites }: Row, width: number): Line[] {
  const places = tooling.flatMap((use) =>
    paragraph(`${use.file}:${use.line}  ${toolingInWords(use)}`, width, 'plain', '  '),
  );
  const more = toolingSites - tooling.length;
  return more > 0 ? [...places, line(muted(`  and ${more} more`))] : places;
}

function declarationsOf({ declarations }: Row, width: number): Line[] {
  return declarations.flatMap(({ workspace, field, range, catalog }) => {
    const manifest = workspace === '.' ? 'package.json' : workspace;
    const kinds = [field !== 'dependencies' && field, catalog !== null && `catalog ${catalog}`].filter(Boolean);
    return paragraph(`${manifest}  ${range}${kinds.length > 0 ? `  (${kinds.join(', ')})` : ''}`, width, 'plain', '  ');
  });
}
