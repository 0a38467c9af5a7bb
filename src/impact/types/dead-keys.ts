import { type Symptom, tagNote } from '../detection.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import { deprecationOf, optionAt } from './declarations.ts';

/**
 * Of the keys that the new code never mentions, those that its types only keep so that old code compiles. That the
 * package declares them shows that they are no data of the project's, however deep they lie.
 */
export function deadKeys(compilation: Compilation, unread: Symptom[]): Symptom[] {
  const { workspace, programs } = compilation;
  const { before, after } = programs;
  return unread.flatMap((symptom) => {
    const [site] = symptom.sites;
    const file = site && compiledFileOf(compilation, site);
    if (!site || !file) return [];
    const [was, now] = [before, after].map((typed) => optionAt(typed, typed.tokenAt(file, workspace.positionOf(site))));
    if (!was || !now || !after.checker.getJsDocTagsOfSymbol(now.symbol).some(({ name }) => name === 'deprecated'))
      return [];
    const proof = `${symptom.proof} Its types still take it, as deprecated.`;
    return { ...symptom, basis: 'code', proof, note: tagNote(deprecationOf(after, now)) };
  });
}
