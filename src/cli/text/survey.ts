import type { Vulnerability } from '../../advisories/advisories.schema.ts';
import { countedAdvisories } from '../../advisories/wording.ts';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import { counted, firstFew, plainLine, shellWord } from '../../host/plain-text.ts';
import type { SurveyOptions } from '../../library/survey.ts';
import { parseSelection } from '../../plan/targets/selection.ts';
import { clearParts } from '../../survey/clear-selections.ts';
import { lastingBlocks, obstaclesIn } from '../../survey/blocks.ts';
import type { SurveyGroup, SurveyReport } from '../../survey/survey.schema.ts';
import { advisoriesOn, vulnerableNames } from '../../survey/vulnerable.ts';
import { isLeader, reasonUnder, verdictCell } from '../../survey/wording.ts';
import { table } from '../table.ts';
import { freshnessLines } from './freshness.ts';
import { indented, paragraphs } from './layout.ts';
import { repeatedFlags } from './repeated-flags.ts';

const SECTIONS = { clear: 'clear', review: 'to review', breaks: 'with broken lines', unknown: 'unknown' } as const;

export function surveyText(report: SurveyReport, options: SurveyOptions): string {
  const { groups, advisories, unknown, warnings, freshness } = report;
  const sections = Object.entries(SECTIONS).map(([verdict, words]) => ({
    words,
    own: sortedBy(
      groups.filter((group) => group.verdict === verdict),
      ({ breakingLines, repairableLines }) => breakingLines - repairableLines,
      ({ leads }) => leads,
    ),
  }));
  const tally = sections.flatMap(({ words, own }) => (own.length > 0 ? `${own.length} ${words}` : []));
  const { size } = new Set(groups.flatMap(({ targets }) => targets.map(({ name }) => name)));
  const packages = size === groups.length ? '' : ` of ${counted(size, 'package')}`;
  const obstacles = obstaclesIn(groups);
  const taken = clearParts(groups);
  const stuck = groups.filter(({ id, verdict, selections }) => verdict === 'clear' && taken.get(id) !== selections);
  const hindered = stuck.length > 0 ? ` Of those that are clear, ${stuck.length} can't be taken yet.` : '';
  const rows = table(
    groups.map((group) => [...rowOf(group), advisoryMark(advisories ? advisoriesOn(group, advisories) : [])]),
  );
  const linesOf = (group: SurveyGroup): string[] => [
    rows[groups.indexOf(group)] ?? '',
    ...indented(notesOn(group, obstacles)),
  ];
  return paragraphs([
    [
      groups.length === 0
        ? whyEmpty(report, options)
        : `${counted(groups.length, 'upgrade')}${packages}: ${tally.join(', ')}.${hindered}`,
    ],
    ...sections.map(({ own }) => own.flatMap(linesOf)),
    [
      ...unknown.map(({ name, message }) => plainLine(`? ${name} could not be looked up: ${message}.`)),
      ...warnings.map(({ message }) => plainLine(message)),
      ...advisoryNotes(report),
      ...freshnessLines(freshness),
    ],
    obstacles.map((message) => plainLine(`Before a plan can be made: ${message}`)),
    nextStep(report, taken, options).map(plainLine),
  ]);
}

function whyEmpty({ unknown, advisories }: SurveyReport, { vulnerable }: SurveyOptions): string {
  if (unknown.length > 0) return 'No upgrade could be surveyed.';
  if (!vulnerable) return 'There is nothing to upgrade.';
  return advisories?.availability === 'known'
    ? 'No outdated package has an advisory.'
    : 'Which packages have an advisory is unknown.';
}

function advisoryMark([gravest, ...others]: Vulnerability[]): string {
  return gravest ? `⚑ ${gravest.severity}${others.length > 0 ? ` +${others.length}` : ''}` : '';
}

function advisoryNotes({ advisories }: SurveyReport): string[] {
  const { total = 0, unknown = [] } = advisories ?? {};
  return [
    ...(total > 0 ? [`⚑ The lock has ${countedAdvisories(total)}. \`apm audit\` shows the smallest cures.`] : []),
    ...unknown.map(({ message }) => plainLine(message)),
  ];
}

function rowOf(group: SurveyGroup): string[] {
  const { id, targets } = group;
  const own = targets.filter((target) => isLeader(id, target));
  const [from, to] = [own.map((one) => one.from), own.map((one) => one.to)].map((some) =>
    sortedUnique(some).join(', '),
  );
  return [id, `${from} → ${to}`, `${verdictCell(group)}${group.held ? ', held' : ''}`];
}

function notesOn(group: SurveyGroup, obstacles: string[]): string[] {
  const { id, targets, verdict, reasons, after, selections, highestClear } = group;
  const others = sortedUnique(targets.filter((target) => !isLeader(id, target)).map(({ name }) => name));
  const holds = sortedBy(
    reasons.filter(({ code }) => code.startsWith('kept-by-')),
    (reason) => Number(!isLeader(id, { name: reason.package })),
  );
  const doubts = (verdict === 'review' || verdict === 'unknown') && reasons[0]?.code !== 'leads' ? reasons : [];
  const leaderFirst = sortedBy(highestClear, (text) => Number(!isLeader(id, parseSelection(text))));
  const blockers = lastingBlocks(group).filter(({ message }) => !obstacles.includes(message));
  return [
    ...(others.length > 0 ? [`With ${firstFew(others, 4)}.`] : []),
    ...doubts.slice(0, 1).map((reason) => reasonUnder(id, reason)),
    ...(after.length > 0 ? [`After ${after.join(', ')}.`] : []),
    ...blockers
      .slice(0, 1)
      .map(({ message }) => `Blocked: ${message}${blockers.length > 1 ? ` (${blockers.length - 1} more)` : ''}`),
    ...holds.slice(0, 1).map(({ message }) => message),
    ...(highestClear.length > 0 && String(highestClear) !== String(selections)
      ? [`Clear up to ${firstFew(leaderFirst, highestClear.length > 2 ? 1 : 2)}.`]
      : []),
  ].map(plainLine);
}

function nextStep(
  { groups, target, advisories }: SurveyReport,
  taken: Map<string, string[]>,
  options: SurveyOptions,
): string[] {
  const { workspace, vulnerable, names: given = [] } = options;
  const names = vulnerable && advisories ? vulnerableNames(advisories, given) : given;
  const first = groups.find(({ id }) => taken.has(id)) ?? groups[0];
  if (!first) return [];
  const root = groups.filter((group) => group.root === first.root);
  const parts = clearParts(root);
  const scope = repeatedFlags({ ...options, workspace: workspace ?? (first.root === '.' ? undefined : first.root) });
  if (parts.size > 0) {
    const call = ['apm plan --clear', ...names, ...(target === 'latest' ? [] : ['--target', target]), ...scope];
    return [`Take all that is clear (${counted(parts.size, 'upgrade')}):`, `${call.join(' ')} --out apm-plan.json`];
  }
  const [easiest = first] = sortedBy(
    root,
    ({ installs, after, held }) => Number(installs === false || after.length > 0 || held),
    ({ breakingLines, repairableLines }) => breakingLines - repairableLines,
  );
  const call = ['apm check', ...easiest.selections.map(shellWord), ...repeatedFlags(options)];
  return ['Nothing is clear yet. See what the easiest needs:', call.join(' ')];
}
