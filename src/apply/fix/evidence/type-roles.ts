import { isFree } from '../syntax/rename-taken.ts';
import { textOf } from '../syntax/source-file.ts';
import type { Definition } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { type Signature, signaturesOf } from './signatures.ts';

const MOST_FUNCTIONS = 8;

/** The types that the new version has at the parameters and results where the old one had this type. */
export function typesInItsPlace(name: string, { before, after }: BothVersions): Definition[] {
  const typesOf = ({ parameters, result }: Signature): string[] =>
    [result, ...parameters.map(({ type }) => type ?? '')].map((type) => type.replace(/<[^]*/, ''));
  const users = before.code
    .inFilesWith(name, /^/, true)
    .filter(({ file, value: { node } }) => /^TS(?:Declare|Method)/.test(node.type) && !isFree(textOf(file, node), name))
    .slice(0, MOST_FUNCTIONS);
  return users.flatMap((user) => {
    const now = after.code.named(user.name).filter(({ owner, isType }) => isType && owner === user.owner);
    const [old = []] = signaturesOf([user], before.code).map(typesOf);
    const heirs = signaturesOf(now, after.code)
      .map(typesOf)
      .flatMap((types) => (types.length === old.length ? types.filter((_, index) => old[index] === name) : []));
    return heirs.flatMap((heir) => (after.entry('.')?.names.has(heir) ? after.code.named(heir) : []));
  });
}
