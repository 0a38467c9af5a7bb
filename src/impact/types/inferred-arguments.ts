import { isCallExpression, isNewExpression, isSignatureDeclaration } from 'typescript/ast';
import type { Diagnostic, Signature } from 'typescript/sync';
import { callOf, signaturesOf } from './overloads.ts';
import type { TypedProgram } from './typed-program.ts';

/** Around a type parameter, these ask nothing more of a value. */
const NEUTRAL = ['NoInfer', 'Array', 'Partial', 'Readonly', 'readonly', 'object', 'unknown', 'undefined'];

/**
 * Whether an argument is only refused because it differs from another, as in `merge<T>(one: T, other: T)`. That says
 * nothing of what the package needs.
 */
export function isInferredFromOthers(error: Diagnostic, typed: TypedProgram): boolean {
  const related = error.relatedInformation ?? [];
  if (related.length > 0 && related.every(({ fileName }) => fileName === error.fileName)) return true;
  const call = callOf(error, typed);
  if (!call || !(isCallExpression(call.node) || isNewExpression(call.node))) return false;
  const index = call.node.arguments?.findIndex(({ pos, end }) => pos <= error.pos && error.end <= end) ?? -1;
  const signatures = index < 1 ? [] : signaturesOf(call, typed);
  return signatures.length > 0 && signatures.every((signature) => takesAnything(signature, index));
}

function takesAnything({ declaration }: Signature, index: number): boolean {
  const node = declaration?.resolve();
  if (!node || !isSignatureDeclaration(node)) return false;
  const variables = new Map(node.typeParameters?.map(({ name, constraint }) => [name.text, constraint]));
  const wordsIn = (type: { getText(): string } | undefined): string[] => type?.getText().match(/[\w$]+/g) ?? [];
  const words = new Set(wordsIn((node.parameters[index] ?? node.parameters.at(-1))?.type));
  for (const word of words) for (const further of wordsIn(variables.get(word))) words.add(further);
  const named = [...words].filter((word) => !NEUTRAL.includes(word));
  return named.length > 0 && named.every((word) => variables.has(word));
}
