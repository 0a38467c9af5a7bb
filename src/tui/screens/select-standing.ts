import { describeVulnerability } from '../../advisories/wording.ts';
import { counted } from '../../host/plain-text.ts';
import { folded, moveOf } from '../../impact/verdict-wording.ts';
import { lastingBlocks } from '../../survey/blocks.ts';
import type { SurveyGroup } from '../../survey/survey.schema.ts';
import { isLeader, reasonUnder } from '../../survey/wording.ts';
import { versionInQuestion } from '../state/rows.ts';
import { advisoriesOf, groupsBefore, highestClearOf, standingOf } from '../state/standings.ts';
import type { Row, State } from '../state/state.ts';
import { type Line, accent, bad, line, muted } from '../text/line.ts';
import { blocks, paragraph, section } from '../text/paragraph.ts';
import { ASK_NOTHING, verdictSpan } from './verdict.ts';

/** What the survey found: the answer, then what to do, then the reasons and the group. */
export function surveyText(state: State, row: Row, width: number): Line[] {
  const standing = standingOf(state, row);
  if (!standing) return [];
  const { group, judged, version } = standing;
  const clear = highestClearOf(state, row);
  const isClearChosen = clear !== undefined && clear !== version && clear === state.list.choices.get(row.id);
  const steps = [
    clear !== undefined && clear !== version && !isClearChosen && `Clear up to ${clear}. s selects it.`,
    ...groupsBefore(state, group).map(({ id, targets }) => {
      const { name, to } = targets.find((target) => isLeader(id, target)) ?? { name: id, to: '' };
      return `Needs ${name} ${to} first.`;
    }),
  ];
  const isInTitle = version === versionInQuestion(state.list, row);
  const others = group.targets.filter(({ name }) => name !== row.name);
  return blocks(
    isClearChosen && [line(verdictSpan('clear'))],
    [
      ...(judged
        ? [
            line(verdictSpan(judged.verdict), !isInTitle && muted(` at ${version}`)),
            ...answerOf(judged, isInTitle, width),
          ]
        : []),
      ...steps.flatMap((step) => (step ? paragraph(step, width, 'plain', accent('→ ')) : [])),
      ...(judged ? blocksOf(judged, width) : []),
      ...(judged ? reasonsOf(judged, row, width) : []),
    ],
    section(
      isInTitle ? 'Moves with' : `At ${version}, it moves with`,
      others.flatMap((target) => paragraph(moveOf(target), width, 'plain', '  ')),
    ),
  );
}

function answerOf(
  { breakingLines, repairableLines, leads, files }: SurveyGroup,
  isInTitle: boolean,
  width: number,
): Line[] {
  const parts = [
    breakingLines > 0 && `breaks ${counted(breakingLines, 'line')}`,
    leads > 0 &&
      `may break ${counted(leads, breakingLines > 0 ? 'more' : 'line', breakingLines > 0 ? 'more' : 'lines')}`,
  ].filter(Boolean);
  const repairs = repairableLines > 0 ? ` apm repairs ${repairableLines}.` : '';
  return parts.length > 0
    ? paragraph(
        `It ${parts.join(' and ')} in ${counted(files, 'file')}.${repairs}${isInTitle ? ' c lists them.' : ''}`,
        width,
      )
    : [];
}

function blocksOf(group: SurveyGroup, width: number): Line[] {
  return lastingBlocks(group).flatMap(({ message }) => paragraph(message, width, 'plain', bad('! ')));
}

function reasonsOf({ verdict, reasons }: SurveyGroup, row: Row, width: number): Line[] {
  const told = reasons.filter(({ code, package: name, blocks: isBlock }) => {
    const isOwnHold = code === 'kept-by-hold' && name === row.name;
    if (isBlock || isOwnHold || code === 'broken-lines' || code === 'leads') return false;
    return ASK_NOTHING.includes(code) ? verdict === 'clear' && name === row.name : true;
  });
  const texts = folded(told).map((reason) => reasonUnder(row.name, reason));
  return [...new Set(texts)].flatMap((text) => paragraph(text, width, 'muted'));
}

export function advisoryText(state: State, row: Row, width: number): Line[] {
  return advisoriesOf(state, row).flatMap((one) => paragraph(describeVulnerability(one), width, 'plain', bad('⚑ ')));
}
