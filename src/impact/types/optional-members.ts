import { SymbolFlags } from 'typescript/sync';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import { declaredAt } from './declarations.ts';

/**
 * The places of those lost members that the package never promised: only another package declares them, and as optional.
 * An example is the `displayName` of a component.
 */
export function unpromisedMembers(compilation: Compilation, lost: Symptom[]): Site[] {
  const { workspace, programs } = compilation;
  return lost.flatMap(({ target, sites }) =>
    sites.filter((site) => {
      const file = compiledFileOf(compilation, site);
      const declared = file && declaredAt(programs.before, programs.before.tokenAt(file, workspace.positionOf(site)));
      if (!declared || (declared.symbol.flags & SymbolFlags.Optional) === 0) return false;
      return workspace.moverOf(declared.packageName)?.target !== target;
    }),
  );
}
