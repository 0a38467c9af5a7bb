import gt from 'semver/functions/gt.js';
import { evidentSourceChange } from '../../candidates/assessment.ts';
import { type Limit, limitsOn, suited, within } from '../../candidates/limits.ts';
import { offerFor } from '../../candidates/row-offer.ts';
import { type Level, newestUpTo } from '../../candidates/targets.ts';
import { holdsOf } from '../../project/holds/holds.ts';
import type { Baseline } from '../baseline.ts';
import { type Choice, type Choosing, choosing, withoutRepeats } from './choice.ts';
import { type Declared, byRange, declaredWhere, directChoice } from './direct.ts';
import { heldBySetting } from './settings.ts';

export type { Level };

/** A package that does not get as far as the level would take it. */
export interface KeptBack {
  /** The move that the level alone would make. */
  choice: Choice;
  /** The version that is chosen instead, or null where the package stays. */
  taken: string | null;
  /** `setting`: a patch or an override. */
  by: Limit['by'] | 'setting';
  message: string;
}

export interface ChosenUpTo extends Choosing {
  keptBack: KeptBack[];
}

const REASONS: Record<Level, string> = {
  range: 'the newest version inside its declared range',
  patch: 'the newest patch',
  minor: 'the newest version in its major',
  latest: 'the latest version',
};

/** Every direct registry package's newest version up to the level, as far as holds and the project's Node allow. */
export async function chooseUpTo(baseline: Baseline, level: Level, workspace: string | null): Promise<ChosenUpTo> {
  const inScope = declaredWhere(baseline, (declaration) => workspace === null || declaration.workspace === workspace);
  const parts = await Promise.all(inScope.flatMap(byRange).map((declared) => chooseOne(baseline, level, declared)));
  const keptBack = parts.flatMap((part) => part.keptBack ?? []);
  const warnings = keptBack.map(({ by, message }) => ({
    code: by === 'setting' ? 'left-out' : `kept-by-${by}`,
    message,
  }));
  const chosen = choosing(...parts, { warnings }, { warnings: (await holdsOf(baseline.root)).unread });
  return { ...chosen, choices: withoutRepeats(chosen.choices), keptBack };
}

async function chooseOne(baseline: Baseline, level: Level, declared: Declared): Promise<Partial<ChosenUpTo>> {
  const { root, rows, registry } = baseline;
  const { name, from } = declared;
  const row = rows.find(({ declarations }) => declarations.some((each) => declared.declarations.includes(each)));
  if (!row) return {};
  const result = await offerFor(row, registry);
  if ('code' in result) return { unknown: [{ name, ...result }] };
  const offer = suited(root, declared, result.offer);
  const specifiers = declared.declarations.map(({ specifier }) => specifier);
  const newest = newestUpTo(offer, level, specifiers) ?? from;
  if (newest === from) {
    // There may only seem to be nothing newer, if the registry serves a different package under this name.
    const foreign = await evidentSourceChange(row, registry, { download: false });
    return { unknown: foreign ? [{ name, ...foreign }] : [] };
  }

  const choice = directChoice(declared, newest, { origin: 'default', requestedBy: null, reason: REASONS[level] });
  const setting = heldBySetting(baseline, choice);
  if (setting) return { keptBack: [{ choice, taken: null, by: 'setting', message: `${setting}, so it is left out.` }] };
  const limits = await limitsOn(baseline, declared, offer);
  const limit = limits.find((each) => !each.allows(newest));
  if (!limit) return { choices: [choice] };

  const to = newestUpTo(within(offer, limits), level, specifiers) ?? from;
  const taken = gt(to, from) ? to : null;
  const message = `${name} ${taken ? `stops at ${taken}` : `stays at ${from}`}: ${limit.why(newest)}.`;
  return { choices: taken ? [{ ...choice, to }] : [], keptBack: [{ choice, taken, by: limit.by, message }] };
}
