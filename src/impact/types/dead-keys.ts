import { isObjectLiteralExpression } from 'typescript/ast';
import { type Symptom, tagNote } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import { deprecationOf, optionAt, typesExpectedOf } from './declarations.ts';

/**
 * Finds keys that the new code never reads but its types still declare, so that old code compiles. Being declared shows
 * that they are options, and not the project's own data.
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

/** The compiler only refuses an unknown key where its object is written for a type, and not in a plain variable. */
export function looseKeys(compilation: Compilation, unread: Symptom[]): Site[] {
  const { workspace, programs } = compilation;
  return unread
    .flatMap(({ sites }) => sites)
    .filter((site) => {
      const file = compiledFileOf(compilation, site);
      const holder = file && programs.after.tokenAt(file, workspace.positionOf(site))?.parent?.parent;
      return holder && isObjectLiteralExpression(holder) && typesExpectedOf(programs.after, holder).length === 0;
    });
}
