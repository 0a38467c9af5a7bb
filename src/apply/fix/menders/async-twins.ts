import { calleeName } from '../../../usage/syntax/tree.ts';
import { type Signature, declared, parameterNamesOf, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { childOf, endOf, removing, replacing } from '../syntax/source-file.ts';
import { type NameUse, callOf, importsAt, membersAt, useOf } from '../syntax/uses.ts';
import { adjustedUses } from './calls.ts';
import { type Draft, type Spot, definitionsOf, linesAt, ownersOf } from './spot.ts';

/** `load.sync()` or `loadSync()` is gone, and `load()` still gives a promise of the same. */
export function awaitTwins(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  const plain = /^(.*?)_?[sS]ync$/.exec(name)?.[1];
  if (!versions || plain === undefined || /async$/i.test(name)) return [];
  const { before, after } = versions;
  const draftFor = (use: NameUse): Draft[] => {
    const { path, word, receiver, origin } = use;
    const specifier = origin?.load.specifier ?? '';
    if (!callOf(path) || (!receiver && !canImport(file, specifier, plain))) return [];
    const owner = plain === '' && receiver ? useOf(file, childOf(path, receiver)) : null;
    const [old = [], now = []] = [before, after].map((side) =>
      signaturesOf(owner ? definitionsOf(spot, owner, side) : side.code.on(ownersOf(spot, use), plain), side.code),
    );
    const was = signaturesOf(
      before.code.on([calleeName(receiver ?? word) ?? '', ...ownersOf(spot, use)], name),
      before.code,
    );
    if (!areTwins(was, old, parameterNamesOf) || !areTwins(was, now, ({ parameters }) => parameters.length)) return [];
    // A vague result, or another overload with a callback, must not hide that the call now has to wait.
    const forms = {
      was: was.map((one) => ({ ...one, givesPromise: false })),
      now: now.filter(({ givesPromise }) => givesPromise),
    };
    const adjusted = adjustedUses(file, [path], { ...forms, throws: '', specifier, exports: [] });
    const rename = owner && receiver ? removing(endOf(receiver), endOf(word)) : replacing(word, plain);
    return [
      {
        lines: linesAt(spot, word, ...(receiver || !origin ? [] : [origin.load.statement.node])),
        splices: [rename, ...(adjusted.splices ?? [])],
        imports: receiver ? [] : [{ specifier, name: plain, isType: false }],
        evidence: ['the synchronous form is gone, and the other gives a promise of the same', ...adjusted.evidence],
        doubt: adjusted.doubt,
      },
    ];
  };
  const imported = importsAt(file, sites, name);
  return [...membersAt(file, sites, name), ...(imported.length === 1 ? imported : [])].flatMap(draftFor);
}

/** Whether each synchronous form has another with the same outline, which promises its result. */
function areTwins(sync: Signature[], others: Signature[], outlineOf: (one: Signature) => unknown): boolean {
  const isTwin = (one: Signature, other: Signature): boolean =>
    other.givesPromise === true &&
    outlineOf(one) === outlineOf(other) &&
    (!one.isType || !other.isType || other.result === `Promise<${one.result}>`);
  return sync.length > 0 && declared(sync).every((one) => declared(others).some((other) => isTwin(one, other)));
}
