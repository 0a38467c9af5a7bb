import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import { counted, firstFew } from '../../host/plain-text.ts';
import { answererOf } from '../../impact/movers.ts';
import { VERDICTS, VERDICT_GLYPHS, verdictSentences, worstOf } from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import { byRemedy } from '../../plan/blockers.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import { type Checked, extentOf, sitesAt, tallyOf } from '../outcomes.ts';
import { clipped } from '../sources.ts';
import { titleOf } from '../title.ts';
import { type MarkdownBlock, type Room, bullet, fold, list, section, table } from './blocks.ts';
import { markdownCode as code, markdownText as text } from './escaping.ts';

const MOST_ROWS_IN_VIEW = 10;
const MOST_BLOCKERS = 3;
const LONGEST_CELL = 160;
const HEADER = ['Package', 'From', 'To', 'Verdict', 'Why'];

export function heading(checked: Checked): MarkdownBlock {
  return [`## ${titleOf(checked, (word) => (word.startsWith('@') ? code(word) : text(word)))}`];
}

/** The answer in bold, and the count of each verdict. `isWhole` is false where something has no verdict. */
export function verdictWords({ verdicts, findings }: Checked, isWhole: boolean): string[] {
  const [worst, broken] = [worstOf(verdicts), sitesAt('breaking', findings)];
  const answer =
    worst === 'breaks'
      ? `✗ Breaks${broken.length > 0 ? ` ${extentOf(broken)}` : ''}.`
      : verdicts.some(({ installs }) => installs === false)
        ? "✗ Can't be installed."
        : worst === 'unknown' || !isWhole
          ? '? Unknown: not everything could be checked.'
          : worst === 'review'
            ? '~ Needs a review. No break was proved.'
            : '✓ Clear: no break was found.';
  return [`**${answer}**`, ...(verdicts.length > 1 ? [tallyOf(verdicts)] : [])];
}

/** The worst upgrades, to stand in view, and the others, to be folded. */
export function upgradeTables(
  { targets, verdicts }: Checked,
  room: Room,
): { first: MarkdownBlock[]; others: MarkdownBlock[] } {
  const byName = groupBy(verdicts, ({ name }) => name);
  const all = sortedBy(
    targets.map((target) => ({
      target,
      verdict: byName.get(target.name)?.find(({ from, to }) => from === target.from && to === target.to),
    })),
    ({ verdict }) => Number(verdict?.verdict !== 'breaks' && verdict?.installs !== false),
    ({ verdict }) => VERDICTS.indexOf(verdict?.verdict ?? 'unknown'),
    ({ target }) => Number(target.transitive) + Number(target.origin === 'companion' || target.origin === 'required'),
    ({ target }) => Number(answererOf(target.name, targets) !== target.name),
  );
  const rowsOf = (some: typeof all): string[][] => some.map(({ target, verdict }) => rowOf(target, verdict));
  const inView = all.length <= MOST_ROWS_IN_VIEW ? all.length : MOST_ROWS_IN_VIEW - 2;
  const rest = all.slice(inView);
  const unlisted = rest.length - room.folded;
  return {
    first: [table(HEADER, rowsOf(all.slice(0, inView)))],
    others: fold(
      counted(rest.length, 'more upgrade'),
      table(HEADER, rowsOf(rest.slice(0, room.folded))),
      unlisted > 0 ? [`\`--json\` lists the other ${unlisted}.`] : [],
    ),
  };
}

function rowOf(target: Checked['targets'][number], verdict: Verdict | undefined): string[] {
  const { name, from, to, workspaces, transitive, origin, reason } = target;
  const where = transitive ? ' (indirect)' : workspaces.includes('.') ? '' : ` in ${firstFew(workspaces.map(code), 2)}`;
  const outcome = verdict
    ? verdict.installs === false
      ? `! ${verdict.verdict}, and blocked`
      : `${VERDICT_GLYPHS[verdict.verdict]} ${verdict.verdict}`
    : 'not checked';
  const isUnasked = origin === 'companion' || origin === 'required';
  const why = verdict ? (verdictSentences(verdict)[0] ?? '') : isUnasked ? reason : '';
  return [
    code(name) + where,
    text(from) || '(added)',
    text(to) || '(removed)',
    outcome,
    text(clipped(why, LONGEST_CELL)),
  ];
}

/** Blockers with one remedy are told together, and the remedy once. */
export function blockerSection(title: string, blockers: Blocker[], room: Room): MarkdownBlock[] {
  return section(
    title,
    list(byRemedy(blockers), room.open, (same) => {
      const [{ remedy }] = same;
      const fallbacks = sortedUnique(same.flatMap(({ fallback }) => fallback ?? []));
      return [
        ...list(same, MOST_BLOCKERS, ({ message }) => bullet(message)),
        ...(remedy.length > 0 ? [`  - Remedy: also select ${firstFew(remedy.map(code), room.open)}`] : []),
        ...(fallbacks.length > 0 ? [`  - Fallback: select ${firstFew(fallbacks.map(code), room.open)}`] : []),
      ];
    }),
  );
}
