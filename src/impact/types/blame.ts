import type { Diagnostic } from 'typescript/sync';
import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { portable, rootOf } from './error-causes.ts';

export interface Accused {
  /** The compiler shows only the error that hides this one, so that is reproduced in its place. */
  error: Diagnostic & { hiddenBy?: Diagnostic };
  symptom: Symptom;
  /** The targets that may be at fault, the likeliest first. */
  suspects: string[];
}

/** Each error's first suspects are tried one by one. The others are seldom at fault, so they are searched by halves. */
const FIRST_SUSPECTS = 2;

/**
 * Decides which upgrade causes each error. The declarations that an error names may belong to an innocent package, so
 * each suspect is upgraded alone to see which one reproduces it. If none does, the likeliest suspect is blamed.
 */
export function layBlame(accused: Accused[], compilation: Compilation): void {
  if (accused.length === 0) return;
  const { workspace, programs } = compilation;
  const loaded = new Set(
    Object.values(programs).flatMap(({ files, mount }) =>
      files.map((file) => workspace.moverOf(mount.packageAt(file)?.name)?.target),
    ),
  );
  const untried = new Set([...loaded].filter((target) => target !== undefined));
  const open = new Set(untried.size > 1 ? accused : []);
  const alike = new Set<Accused>();

  const search = (targets: string[], some: Accused[]): void => {
    const shown = reproduced(
      targets,
      some.filter((one) => open.has(one)),
      compilation,
    );
    const [target] = targets;
    if (targets.length > 1) {
      const half = Math.ceil(targets.length / 2);
      for (const part of [targets.slice(0, half), targets.slice(half)]) search(part, [...shown.keys()]);
    } else if (target !== undefined) {
      for (const [one, isSame] of shown) {
        if (isSame || !alike.has(one)) one.symptom.target = target;
        alike.add(one);
        if (isSame) open.delete(one);
      }
    }
  };
  for (let target; (target = likeliest([...open], untried)) !== undefined; untried.delete(target))
    search([target], [...open]);
  const rankOf = (target: string): number => Math.min(...[...open].map(({ suspects }) => suspects.indexOf(target)));
  search(sortedBy(untried, rankOf, String), [...open]);
}

/** The errors that also show when only these targets move, and whether each has the same words then. */
function reproduced(
  targets: string[],
  accused: Accused[],
  { workspace, errorsOn }: Compilation,
): Map<Accused, boolean> {
  if (targets.length === 0 || accused.length === 0) return new Map();
  const mount = workspace.mountWithOnly(targets);
  const errors = groupBy(errorsOn(mount, sortedUnique(accused.map(({ error }) => String(error.fileName)))), lineOf);
  const wordsOf = (error: Diagnostic): string => portable(rootOf(error).text, mount);
  return new Map(
    accused.flatMap((one) => {
      const shown = one.error.hiddenBy ?? one.error;
      const there = errors.get(lineOf(shown)) ?? [];
      const isSame = there.some((error) => wordsOf(error) === wordsOf(shown));
      return isSame || there.some((error) => error.pos === shown.pos) ? [[one, isSame] as const] : [];
    }),
  );
}

function likeliest(open: Accused[], untried: Set<string>): string | undefined {
  const votes = groupBy(
    open.flatMap(({ suspects }) => suspects.slice(0, FIRST_SUSPECTS).find((target) => untried.has(target)) ?? []),
    String,
  );
  return sortedBy(votes.keys(), (target) => -(votes.get(target)?.length ?? 0), String)[0];
}

function lineOf({ fileName, startPosition, pos }: Diagnostic): string {
  return `${fileName}:${startPosition?.line ?? pos}`;
}
