import { sortedUnique } from '../../host/collections.ts';
import { firstFew } from '../../host/plain-text.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { ImpactMap, MapModule } from './impact-map.schema.ts';

export const TRIAGE_MEANINGS: Record<ImpactMap['triage'], string> = {
  cosmetic: 'The check found no source that must change.',
  contained: 'The breaks stay within one workspace, outside what it exports.',
  cascading: 'The breaks cross workspaces, or lie in what one exports.',
  unknown: 'Not everything could be proved or cleared.',
};

const CHANGE_WORDS: Record<MapModule['changeType'], string> = {
  new: 'new',
  modify_existing: 'modify',
  extend_existing: 'extend',
  no_change_reference: 'no change',
};

/** Where a use may break or was not checked, "no change" would read as a verdict. */
export function changeLabel({ changeType, complexity }: MapModule): string {
  return changeType === 'no_change_reference' && complexity === 'unknown' ? 'to review' : CHANGE_WORDS[changeType];
}

const NAMED = 5;

export function someOf(names: Iterable<string>): string {
  return firstFew(sortedUnique(names), NAMED);
}

export function movesOf(targets: Target[]): string {
  return someOf(targets.map(({ name, from, to }) => `${name} ${from} → ${to}`));
}

/** The three kinds of quotation as one list, each with its topic. */
export function quotationsOf(
  migrations: ImpactMap['migrations'],
): { topic: string; package: string; excerpt: string }[] {
  const { dataMigrations: Data, schemaChanges: Schema, compatibilityNotes: Compatibility } = migrations;
  return Object.entries({ Data, Schema, Compatibility }).flatMap(([topic, notes]) =>
    notes.map((note) => ({ topic, ...note })),
  );
}
