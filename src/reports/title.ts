import parse from 'semver/functions/parse.js';
import { groupBy, sortedBy, sortedUnique } from '../host/collections.ts';
import { counted, listed } from '../host/plain-text.ts';
import { answererOf } from '../impact/movers.ts';
import type { Checked } from './outcomes.ts';

type Move = Checked['targets'][number];

const MOST_NAMED = 3;

/** What a set of upgrades is about, such as `react 18 to 19`. `written` gives a name or a version its form. */
export function titleOf({ targets, verdicts }: Checked, written: (word: string) => string): string {
  if (targets.length === 0) return 'No package moves';
  // Prefer the packages that were asked for to those that only move with them.
  const asked = [
    ({ origin }: Move) => origin === 'selected' || origin === 'default',
    ({ transitive }: Move) => !transitive,
    ({ name }: Move) => answererOf(name, targets) === name,
  ].reduce((some, isKept) => (some.some(isKept) ? some.filter(isKept) : some), targets);
  const major = asked.filter((move) => breakingPartOf(move.from) !== breakingPartOf(move.to));
  const leaders = major.length > 0 ? major : asked;
  const all = new Set(targets.map(({ name }) => name)).size;
  if (major.length === 0 && sortedUnique(asked.map(({ name }) => name)).length > MOST_NAMED)
    return `${all} minor and patch upgrades`;

  const isBroken = ({ name }: Move): boolean => verdicts.some((one) => one.name === name && one.verdict === 'breaks');
  // Plugins are named after the package that they are for, and a large family is what the others move for.
  const familySize = ({ name }: Move): number => {
    const head = major.find((one) => name.startsWith(`${one.name}-`))?.name ?? name;
    return major.filter((one) => one.name === head || one.name.startsWith(`${head}-`)).length;
  };
  const named = sortedBy(
    leaders,
    (move) => Number(!move.from || !move.to),
    (move) => -familySize(move),
    (move) => Number(!isBroken(move) && familySize(move) <= 1),
  ).slice(0, MOST_NAMED);
  const phrases = [...groupBy(named, (move) => spanOf(move, written))].map(
    ([span, same]) => `${listed(sortedUnique(same.map(({ name }) => name)).map(written))} ${span}`,
  );
  const rest = all - new Set(named.map(({ name }) => name)).size;
  return phrases.join(', ') + (rest > 0 ? `, with ${counted(rest, 'more package')}` : '');
}

function spanOf({ from, to }: Move, written: (word: string) => string): string {
  if (!from || !to) return from ? 'removed' : 'added';
  return (breakingPartOf(from) === breakingPartOf(to) ? [from, to] : [from, to].map(breakingPartOf))
    .map(written)
    .join(' to ');
}

/** The part of a version that a breaking release changes: `18` of 18.2.0, and `0.4` of 0.4.1. */
function breakingPartOf(version: string): string {
  const parsed = parse(version);
  if (!parsed) return version;
  return parsed.major > 0 ? `${parsed.major}` : parsed.minor > 0 ? `0.${parsed.minor}` : version;
}
