import { packageNameOf } from '../../../modules/specifiers.ts';
import { calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { CALLBACK, signaturesOf } from '../evidence/signatures.ts';
import { loadsIn } from '../syntax/loads.ts';
import { braced } from '../syntax/rename-taken.ts';
import { childOf, endOf, inserting, touches } from '../syntax/source-file.ts';
import { callOf } from '../syntax/uses.ts';
import { kindOf } from './arguments.ts';
import type { Draft, Spot } from './spot.ts';

/** What the package did to its first argument by default, and now only does where an option asks for it. */
export function switchOn({ file, sites, name, change, versions }: Spot): Draft[] {
  const option = change.kind === 'behaviour-changed' ? change.option : undefined;
  // In another file, the function may be wrapped.
  const isLoaded = loadsIn(file).some(({ specifier }) => packageNameOf(specifier) === versions?.name);
  if (option === undefined || !versions || !isLoaded) return [];
  const { after } = versions;
  const exported = [...(after.entry('.')?.names.keys() ?? [])].flatMap((one) => after.code.on(['exports'], one));
  const places = signaturesOf(exported, after.code).map(({ parameters }) =>
    parameters.findIndex((one) => one.name.startsWith('opt')),
  );
  if (!places.includes(1) || places.some((place) => place > 1)) return [];
  return sites.flatMap(({ line }) => {
    const [call, rival] = file.paths.flatMap((path) =>
      calleeName(path.node) === name && touches(path.node, [line]) ? (callOf(path) ?? []) : [],
    );
    const [first, second] = call?.node.arguments ?? [];
    if (!call || rival || !first || first.extra?.parenthesized) return [];
    const last = second?.type === 'ObjectExpression' ? second.properties.at(-1) : undefined;
    const isCallback =
      second && (CALLBACK.test(keyName(second) ?? '') || kindOf(file, childOf(call, second)) === 'function');
    if (second && !last && !isCallback) return [];
    const key = `${option}: true`;
    return {
      lines: [line],
      splices: [last ? inserting(endOf(last), `, ${key}`) : inserting(endOf(first), `, ${braced(file, key)}`)],
      evidence: [`the new version only does what today's does where the option ${option} is set`],
      provesBreak: true,
    };
  });
}
