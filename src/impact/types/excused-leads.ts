import type { Node } from 'typescript/ast';
import { SymbolFlags, TypeFlags } from 'typescript/sync';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import { declaredAt } from './declarations.ts';
import { callAround, givesPromise, mayBePromise } from './new-promises.ts';
import type { TypedProgram } from './typed-program.ts';

type TokenIn = (typed: TypedProgram) => Node | undefined;

/** The places of those leads from the interpreter that the types show to be harmless. */
export function excusedLeads(compilation: Compilation, leads: Symptom[]): Site[] {
  return leads.flatMap(({ target, change, sites }) =>
    sites.filter((site) => {
      const file = compiledFileOf(compilation, site);
      if (!file) return false;
      const tokenIn: TokenIn = (typed) => typed.tokenAt(file, compilation.workspace.positionOf(site));
      return change.kind === 'result-changed'
        ? isWelcomePromise(compilation, tokenIn)
        : isUnpromised(compilation, tokenIn, target);
    }),
  );
}

/** Only another package declares the lost member, and as optional. An example is the `displayName` of a component. */
function isUnpromised({ workspace, programs: { before } }: Compilation, tokenIn: TokenIn, target: string): boolean {
  const declared = declaredAt(before, tokenIn(before));
  if (!declared || (declared.symbol.flags & SymbolFlags.Optional) === 0) return false;
  return workspace.moverOf(declared.packageName)?.target !== target;
}

/** The call now gives a promise, in a place that is declared to take one too, or gives `void | Promise<void>`. */
function isWelcomePromise({ programs: { before, after } }: Compilation, tokenIn: TokenIn): boolean {
  const call = callAround(tokenIn(after));
  const result = call && after.checker.getTypeAtLocation(call);
  if (result?.isUnionType() && result.getTypes().some(({ flags }) => flags & TypeFlags.Void)) return true;
  const wanted = call && after.checker.getContextualType(call);
  if (!wanted?.isUnionType() || !mayBePromise(after, wanted)) return false;
  return givesPromise(after, call) === true && givesPromise(before, callAround(tokenIn(before))) === false;
}
