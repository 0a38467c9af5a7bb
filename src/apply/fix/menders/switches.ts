import { packageNameOf } from '../../../modules/specifiers.ts';
import { type Path, calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { CALLBACK, signaturesOf } from '../evidence/signatures.ts';
import { loadsIn } from '../syntax/loads.ts';
import { braced } from '../syntax/rename-taken.ts';
import { childOf, endOf, inserting, touches } from '../syntax/source-file.ts';
import { callOf, useOf } from '../syntax/uses.ts';
import { kindOf } from './arguments.ts';
import { type Draft, type Spot, definitionsOf } from './spot.ts';

/** What the package did to its first argument by default, and now only does where an option asks for it. */
export function switchOn(spot: Spot): Draft[] {
  const { file, sites, name, change, versions } = spot;
  const option = change.kind === 'behaviour-changed' ? change.option : undefined;
  // In another file, the function may be wrapped.
  const isLoaded = loadsIn(file).some(({ specifier }) => packageNameOf(specifier) === versions?.name);
  if (option === undefined || !versions || !isLoaded) return [];
  const { before, after } = versions;
  const takesOptions = (callee: Path): boolean => {
    const use = useOf(file, callee);
    // The module's own value becomes an export in the same edit.
    const names = use.receiver ? [] : [name, ...(before.entry('.')?.defaultNames ?? [])];
    const own = [...definitionsOf(spot, use, after), ...names.flatMap((one) => after.code.on(['exports'], one))];
    return signaturesOf(own, after.code).some(({ parameters }) => parameters[1]?.name.startsWith('opt'));
  };
  return sites.flatMap(({ line }) => {
    const [call, rival] = file.paths.flatMap((path) =>
      calleeName(path.node) === name && touches(path.node, [line]) ? (callOf(path) ?? []) : [],
    );
    const [first, second] = call?.node.arguments ?? [];
    if (!call || rival || !first || first.extra?.parenthesized || !takesOptions(childOf(call, call.node.callee)))
      return [];
    const properties = second?.type === 'ObjectExpression' ? second.properties : [];
    const last = properties.at(-1);
    const isCallback =
      second && (CALLBACK.test(keyName(second) ?? '') || kindOf(file, childOf(call, second)) === 'function');
    if (second && !last && !isCallback) return [];
    const key = `${option}: true`;
    return {
      lines: [line],
      splices: [last ? inserting(endOf(last), `, ${key}`) : inserting(endOf(first), `, ${braced(file, key)}`)],
      evidence: [`the new version only does what today's does where the option ${option} is set`],
      provesBreak: true,
      doubt: properties.some(({ type }) => type === 'SpreadElement')
        ? `What is spread here may set ${option} itself.`
        : undefined,
    };
  });
}
