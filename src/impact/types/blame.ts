import type { Diagnostic } from 'typescript/sync';
import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { portable, rootOf } from './error-causes.ts';

export interface Accused {
  error: Diagnostic;
  symptom: Symptom;
  /** The targets that may be at fault, the likeliest first. */
  suspects: string[];
}

/**
 * Decides which upgrade causes each error. The declarations that an error names may belong to an innocent package, so
 * each suspect is upgraded alone to see which one reproduces it. If none does, the likeliest suspect is blamed.
 */
export function layBlame(accused: Accused[], compilation: Compilation): void {
  if (accused.length === 0) return;
  const { workspace, programs, errorsOn } = compilation;
  const loaded = new Set(
    Object.values(programs).flatMap(({ files, mount }) =>
      files.map((file) => workspace.moverOf(mount.packageAt(file)?.name)?.target),
    ),
  );
  const untried = new Set([...loaded].filter((target) => target !== undefined));
  const alike = new Set<Accused>();
  let open = untried.size > 1 ? accused : [];
  while (open.length > 0 && untried.size > 0) {
    const target = likeliest(open, untried);
    untried.delete(target);
    const mount = workspace.mountWithOnly(target);
    const errors = groupBy(errorsOn(mount, sortedUnique(open.map(({ error }) => String(error.fileName)))), lineOf);
    const wordsOf = (error: Diagnostic): string => portable(rootOf(error).text, mount);
    open = open.filter((one) => {
      const there = errors.get(lineOf(one.error)) ?? [];
      const isSame = there.some((error) => wordsOf(error) === wordsOf(one.error));
      if (isSame || (!alike.has(one) && there.some(({ pos }) => pos === one.error.pos))) {
        one.symptom.target = target;
        alike.add(one);
      }
      return !isSame;
    });
  }
}

function likeliest(open: Accused[], untried: Set<string>): string {
  const votes = groupBy(open, ({ suspects }) => suspects.find((target) => untried.has(target)));
  return sortedBy(untried, (target) => -(votes.get(target)?.length ?? 0), String)[0] ?? '';
}

function lineOf({ fileName, startPosition, pos }: Diagnostic): string {
  return `${fileName}:${startPosition?.line ?? pos}`;
}
