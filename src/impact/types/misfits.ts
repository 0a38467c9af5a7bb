import { isPropertyAssignment, isShorthandPropertyAssignment, type Node } from 'typescript/ast';
import { type Type, TypeFlags } from 'typescript/sync';
import type { Symptom } from '../detection.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';

/**
 * The new code calls a method on an argument that the interpreter knows nothing about. Its type may show that the
 * method is missing.
 */
export interface Misfit {
  /** What to report if the method is missing. The proof is completed once that is known. */
  symptom: Symptom;
  /** The methods that today's code calls there. */
  had: string[];
  needs: string;
  /** The new code calls none of the methods that today's does. */
  isReplaced: boolean;
}

/**
 * The type's name if it has the methods that today's code calls but not the new one. Null if it has the new one, and
 * undefined if that is unknown.
 */
export function lackingType(compilation: Compilation, misfit: Misfit): string | null | undefined {
  const [site] = misfit.symptom.sites;
  const {
    workspace,
    programs: { after },
  } = compilation;
  const file = site && compiledFileOf(compilation, site);
  const token = site && file ? after.tokenAt(file, workspace.positionOf(site)) : undefined;
  if (!site || !token) return undefined;
  const { checker } = after;
  const end = workspace.positionOf({ ...site, line: site.endLine ?? site.line, column: site.endColumn ?? site.column });
  const type = checker.getNonNullableType(checker.getTypeAtLocation(valueAt(token, end)));
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return undefined;
  const options = type.isUnionType() ? type.getTypes() : [type];
  const has = (one: Type, name: string): boolean =>
    checker.getPropertyOfType(checker.getApparentType(one), name) !== undefined;
  if (options.every((one) => has(one, misfit.needs))) return null;
  // Only a package's types count. One of the project's interfaces may list fewer methods than its values have.
  const isWhole = (one: Type): boolean =>
    one.getSymbol()?.declarations.some((handle) => after.packageOf(handle)) === true;
  const lacks = (one: Type): boolean =>
    isWhole(one) && !has(one, misfit.needs) && misfit.had.every((name) => has(one, name));
  return options.every(lacks) ? (type.getSymbol()?.name ?? 'its type') : undefined;
}

/** Without types, it is a lead only where the package expects another kind of object altogether. */
export function misfitSymptoms({ symptom, isReplaced }: Misfit, type: string | null | undefined): Symptom[] {
  if (type) return [{ ...symptom, proof: `${symptom.proof}, which ${type} does not have.` }];
  if (type === null || !isReplaced) return [];
  return [{ ...symptom, level: 'possible', proof: `${symptom.proof}. Whether it has that could not be told.` }];
}

/** The expression from a token up to `end`, or the value of the key that it is. */
function valueAt(token: Node, end: number): Node {
  const { parent } = token;
  if (isPropertyAssignment(parent) && parent.name === token) return parent.initializer;
  return !isShorthandPropertyAssignment(parent) && token.end < end && parent.end <= end ? valueAt(parent, end) : token;
}
