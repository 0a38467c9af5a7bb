import { packageNameOf } from '../../../usage/module-references.ts';
import { calleeName } from '../../../usage/syntax/tree.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { isCautious } from '../evidence/rename-wording.ts';
import { type Signature, declared, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { replacing } from '../syntax/source-file.ts';
import type { NameUse } from '../syntax/uses.ts';
import type { Adjustment } from './arguments.ts';
import { type Spot, ownersOf } from './spot.ts';

/** A function now returns a promise, and a new one beside it, named as its synchronous form, takes what it took. */
export function withSyncTwin(spot: Spot, use: NameUse, was: Signature[], versions: BothVersions): Adjustment | null {
  const { receiver, origin, word, path } = use;
  const name = receiver ? calleeName(path.node) : origin?.taken.name;
  const owners = ownersOf(spot, use);
  const outlineOf = ({ parameters, result }: Signature): string => `${parameters.map((one) => one.name)} ${result}`;
  for (const twin of [`${name}Sync`, `${name}_sync`]) {
    const found = versions.after.code.on(owners, twin);
    const now = declared(signaturesOf(found, versions.after.code));
    const isSame = now.some((one) => !one.givesPromise && was.some((old) => outlineOf(old) === outlineOf(one)));
    if (!isSame || versions.before.code.on(owners, twin).length > 0) continue;
    const evidence = [`${name} now returns a promise, and the new ${twin} takes and gives what ${name} did`];
    const doubt = found.some(({ description }) => isCautious(description))
      ? `The maintainers attach a warning or a condition to ${twin}.`
      : undefined;
    const specifier = origin?.load.specifier ?? '';
    if (receiver) return { splices: [replacing(word, twin)], evidence, doubt };
    if (packageNameOf(specifier) === versions.name && canImport(spot.file, specifier, twin))
      return { splices: [replacing(word, twin)], imports: [{ specifier, name: twin, isType: false }], evidence, doubt };
  }
  return null;
}
