import type { Node } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { type Path, calleeName, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf, needsInstance } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { rewriting, startsBlock, takesAnyExpression } from '../syntax/rewriting.ts';
import { type SourceFile, textOf } from '../syntax/source-file.ts';
import { type NameUse, callOf, importsAt, isWritten, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';
import { NotPublic, Writer } from './wrapper-writer.ts';

const ONLY_CALLS = /^(?:map|flatMap|filter|find|some|every|forEach|then)$/;

/** Replaces each call of a removed wrapper with the wrapper's body. All references to one import change together. */
export function inlineWrappers(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const draftFor = (use: NameUse, widened?: number): Draft | undefined => {
    const coded = definitionsOf(spot, use, versions.before).filter(({ isType }) => !isType);
    // Another class may have a method of this name, and what that wraps says nothing here.
    const isOfModule = use.receiver !== null && /^(?:\*|default)$/.test(use.origin?.taken.name ?? '');
    if (new Set(coded.map(({ owner }) => owner)).size > 1 && coded.some(needsInstance)) return undefined;
    const all = coded.flatMap((one) =>
      isOfModule && needsInstance(one) ? [] : (inlined(spot, use, one, versions, widened) ?? []),
    );
    const [draft, rival] = uniqueBy(all, ({ splices }) => JSON.stringify(splices));
    return rival ? undefined : draft;
  };
  const imported = importsAt(file, sites, name);
  const drafts = imported.flatMap((use) => draftFor(use) ?? []);
  const whole = {
    lines: sites.map(({ line }) => line),
    splices: drafts.flatMap(({ splices = [] }) => splices),
    imports: drafts.flatMap(({ imports = [] }) => imports),
    evidence: drafts[0]?.evidence ?? [],
  };
  return [
    ...[undefined, ...(isTypeScriptFile(file.path) ? [0, 1, 2] : [])].flatMap((widened) =>
      membersAt(file, sites, name).flatMap((use) => draftFor(use, widened) ?? []),
    ),
    ...(drafts.length > 0 && drafts.length === imported.length ? [whole] : []),
  ];
}

function inlined(
  spot: Spot,
  use: NameUse,
  definition: Definition,
  versions: BothVersions,
  widened?: number,
): Draft | null {
  const wrapper = implementationOf(definition);
  const { node } = wrapper;
  const key =
    wrapper.key === 'value' && wrapper.parent && 'key' in wrapper.parent.node
      ? keyName(wrapper.parent.node.key as Node)
      : null;
  const isGetter = ('kind' in node && node.kind === 'get') || (key === 'get' && definition.name !== 'get');
  const call = isGetter ? null : callOf(use.path);
  const isRead = !isWritten(use.path) && !use.path.node.type.startsWith('Optional');
  if (!isFunction(node) || ('generator' in node && node.generator) || !isRead) return null;
  const handedOn = isGetter || call ? null : parametersFor(spot.file, use, wrapper);
  const isCalled =
    call?.node.type === 'CallExpression' &&
    !call.node.typeParameters &&
    !call.node.arguments.some(({ type }) => /^(?:Spread|Sequence)/.test(type));
  if (!isGetter && !isCalled && !handedOn) return null;
  const whole = call ?? use.path;
  const writer = new Writer(spot.file, use, definition, wrapper, handedOn ?? call?.node.arguments ?? [], versions);
  writer.widened = widened;
  try {
    const body = writer.body(whole.parent?.node.type);
    const isBlock = String(body[0]).startsWith('{') && (handedOn !== null || startsBlock(whole));
    const written = isBlock ? ['(', ...body, ')'] : body;
    const pieces = [...(use.receiver ? [use.receiver] : []), ...(call?.node.arguments ?? [])];
    const parts = handedOn
      ? [`(${handedOn.join(', ')}) => `, ...written]
      : takesAnyExpression(whole)
        ? written
        : writer.tight(written);
    const splices = rewriting(spot.file, whole.node, pieces, parts);
    const evidence = [`the package's own code for ${definition.name} does just this`];
    return splices?.length ? { lines: linesAt(spot, use.word), splices, imports: writer.imports, evidence } : null;
  } catch (error) {
    if (error instanceof NotPublic) return null;
    throw error;
  }
}

/** Where a wrapper is handed to a method that only calls it, an arrow with these parameters can stand for it. */
function parametersFor(file: SourceFile, { path, receiver }: NameUse, wrapper: Path): string[] | null {
  const outer = path.key === 'arguments' ? path.parent?.node : undefined;
  const names = (wrapper.node as { params: Node[] }).params.map((one) => keyName(one));
  const isCalledOnly = outer?.type === 'CallExpression' && ONLY_CALLS.test(calleeName(outer.callee) ?? '');
  const hides = receiver && names.includes(textOf(file, receiver).split('.')[0] ?? '');
  return isCalledOnly && !hides && names.every((name) => name !== null) ? names : null;
}
