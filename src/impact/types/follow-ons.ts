import { type Node, isPropertyAccessExpression } from 'typescript/ast';
import type { Accused } from './blame.ts';
import { calleesAround, specifierOf } from './declarations.ts';
import { type ErrorKind, kindOf } from './error-causes.ts';
import { TypeSources, childrenOf } from './type-sources.ts';
import type { TypedProgram } from './typed-program.ts';

export interface Reported extends Accused {
  /** Whether it is about a declaration of an upgraded package. */
  isExplained: boolean;
}

/** After one of these, what the name stands for has no type. */
const UNRESOLVED: ErrorKind[] = ['module', 'untyped', 'export', 'member', 'global', 'call'];
/** What the compiler infers from a value without a type. */
const LOST_TYPE = /\b[Tt]ype '\(?(?:unknown|any|\{\}|string \| number \| symbol)\)?(?:\[\])?'/;

/** Merges each error that is only a consequence of another into that one, even across files. */
export function foldFollowOns(all: Reported[], typed: TypedProgram): Reported[] {
  const sources = new TypeSources(typed);
  const tokenOf = ({ error }: Reported): Node | undefined => typed.tokenAt(String(error.fileName), error.pos);
  const roots = all.filter(({ error }) => kindOf(error) !== 'follow-on');
  const unresolved = new Map(
    roots.filter(({ error }) => UNRESOLVED.includes(kindOf(error))).map((one) => [tokenOf(one), one]),
  );
  const refused = new Map(roots.map((one) => [calleesAround(tokenOf(one))[0], one]));
  // The value of an unknown key has no expected type, which causes further errors inside it.
  const keys = new Map(
    roots.flatMap((one) => (kindOf(one.error) === 'option' ? [[tokenOf(one)?.parent, one] as const] : [])),
  );
  const keyAround = (node: Node | undefined): Reported | undefined =>
    node && (keys.get(node) ?? keyAround(node.parent));

  const causeOf = (one: Reported): Reported | undefined => {
    const token = tokenOf(one);
    if (!token || roots.length === 0) return undefined;
    if (kindOf(one.error) === 'follow-on')
      return keyAround(token) ?? sources.find([token], (name) => unresolved.get(name) ?? refused.get(name));
    const starts = unresolved.size > 0 ? suspectsOf(one, token, sources) : [];
    return sources.find(starts, (name) => (name === token ? undefined : unresolved.get(name)));
  };

  const homes = new Map<Reported, Reported>();
  const homeOf = (one: Reported): Reported => {
    const home = homes.get(one);
    return home ? homeOf(home) : one;
  };
  for (const one of all) {
    const cause = causeOf(one);
    if (cause && homeOf(cause) !== one) homes.set(one, cause);
  }
  for (const one of homes.keys()) homeOf(one).symptom.sites.push(...one.symptom.sites);
  return all.filter((one) => !homes.has(one));
}

/** What an error is about, where it is of a kind that a lost type can cause. */
function suspectsOf({ error, isExplained }: Reported, token: Node, sources: TypeSources): Node[] {
  const kind = kindOf(error);
  const { parent } = token;
  const owner = isPropertyAccessExpression(parent) && parent.name === token ? parent.expression : undefined;
  if (kind === 'export') return [specifierOf(token)].filter((node) => node !== undefined);
  const isLost = LOST_TYPE.test(error.text);
  if (isLost && (owner || kind !== 'type')) return [owner ?? token];
  if (kind === 'member') return owner ? sources.declarationsOfType(owner) : [];
  if (kind === 'global') return [token];
  if (kind !== 'type' || (isExplained && !isLost)) return [];
  let spanned = token;
  while (spanned.parent && spanned.parent.end <= error.end && spanned.parent.getStart() === error.pos)
    spanned = spanned.parent;
  // A value that does not fit is reported at the name that it is given.
  return 'name' in parent && parent.name === spanned ? childrenOf(parent) : [spanned];
}
