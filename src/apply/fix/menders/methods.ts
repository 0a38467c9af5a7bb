import type { Node } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, calleeName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import { type BothVersions, specifierOf } from '../evidence/destinations.ts';
import { areDescribedAlike } from '../evidence/likeness.ts';
import { isCautious } from '../evidence/rename-wording.ts';
import { type Signature, declared, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { listed, rewriting } from '../syntax/rewriting.ts';
import { type SourceFile, childOf, nodesIn, replacing, textOf } from '../syntax/source-file.ts';
import { callOf, membersAt, useOf } from '../syntax/uses.ts';
import { type Draft, type Spot, exportedBy, linesAt, ownersOf } from './spot.ts';

// Methods that have become functions.

/**
 * The methods of an object with no state have become functions. It has none if it was made without arguments, and the
 * file does nothing with it but call such methods.
 */
export function freeMethods(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const { before, after, name: specifier } = versions;
  const isFreed = (owner: string, method: string): boolean => {
    if (before.entry('.')?.names.has(method) || !after.entry('.')?.names.has(method)) return false;
    const [old, now] = [before.code.on([owner], method), exportedBy(after, '.', method)];
    const namesIn = ({ parameters }: Signature): string => parameters.map((one) => one.name).join();
    const taken = signaturesOf(now, after.code).map(namesIn);
    return (
      signaturesOf(old, before.code).some((one) => taken.includes(namesIn(one))) &&
      areDescribedAlike(old, now) &&
      old.every((one) => isStateless(one, versions))
    );
  };
  return membersAt(file, sites, name).flatMap(({ path, word, receiver }) => {
    const binding = receiver?.type === 'Identifier' ? file.scopes.bindingOf(receiver, path) : undefined;
    const made = receiver && implementationOf({ file, value: childOf(path, receiver) });
    if (made?.node.type !== 'NewExpression' || made.node.arguments.length > 0) return [];
    const maker = useOf(file, childOf(made, made.node.callee));
    const owner = maker.receiver ? calleeName(maker.path.node) : maker.origin?.taken.name;
    const isShared = binding?.declaration.parent?.parent?.node.type === 'ExportNamedDeclaration';
    if (!owner || maker.origin?.load.specifier !== specifier || isShared || !canImport(file, specifier, name))
      return [];
    const accesses = binding ? file.scopes.referencesTo(binding).map(({ parent }) => parent) : [path];
    if (!accesses.every((one) => one && callOf(one) && isFreed(owner, calleeName(one.node) ?? ''))) return [];
    return {
      lines: linesAt(spot, word),
      splices: [replacing(path.node, name)],
      imports: [{ specifier, name, isType: false }],
      evidence: [`the new function ${name} takes what the method took, and is documented in the same words`],
    };
  });
}

/** It uses its object only to call other such methods, and modules that it keeps in fields. */
function isStateless(method: Definition, versions: BothVersions, seen: Set<string> = new Set()): boolean {
  const { file, value, owner } = method;
  seen.add(method.name);
  return nodesIn(file, value.node).every(({ node, parent }) => {
    if (node.type !== 'ThisExpression') return true;
    const name = parent?.node.type === 'MemberExpression' ? calleeName(parent.node) : null;
    if (!parent || name === null) return false;
    if (seen.has(name) || holdsModule(file, name)) return true;
    const others = callOf(parent)
      ? versions.before.code.siblingsOf(method).filter((one) => one.name === name && one.owner === owner)
      : [];
    return others.length > 0 && others.every((one) => isStateless(one, versions, seen));
  });
}

function holdsModule(file: SourceFile, field: string): boolean {
  const given = file.paths.filter(
    ({ key, parent }) =>
      key === 'right' &&
      parent?.node.type === 'AssignmentExpression' &&
      textOf(file, parent.node.left) === `this.${field}`,
  );
  const isModule = ({ node }: Path): boolean =>
    node.type.startsWith('Import') || (node.type === 'CallExpression' && calleeName(node.callee) === 'require');
  return given.length > 0 && given.every((value) => isModule(implementationOf({ file, value })));
}

/**
 * Replaces a method with the function that its `@deprecated` tag names. That takes the object, and then the same
 * arguments.
 */
export function passReceivers(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  return membersAt(file, sites, name).flatMap((use) => {
    const call = callOf(use.path);
    const old = versions.before.code.on(ownersOf(spot, use), name);
    const tagged = old.find(({ comment }) => comment.includes('@deprecated'));
    const [advised, rival] = tagged ? functionsIn(tagged.comment, versions) : [];
    if (call?.node.type !== 'CallExpression' || !use.receiver || !tagged || !advised || rival) return [];
    const given = call.node.arguments;
    const was = declared(signaturesOf(old, versions.before.code));
    const now = declared(signaturesOf(exportedBy(versions.after, advised.subpath, advised.name), versions.after.code));
    const signature = now.find((one) => was.some((other) => takesOneMore(one, other, given.length)));
    const object = signature && objectFor(signature, use.receiver, tagged);
    const specifier = specifierOf(versions, advised.subpath);
    if (!signature || !object || !canImport(file, specifier, advised.name)) return [];
    const pieces = [object, ...given];
    const splices = rewriting(file, call.node, pieces, [
      `${advised.name}(`,
      ...listed(pieces.map((one) => [one])),
      ')',
    ]);
    if (!splices) return [];
    const isResultLost =
      call.parent?.node.type === 'ExpressionStatement' && signature.result.replace(/<[^]*/, '') === tagged.owner;
    return {
      lines: linesAt(spot, use.word),
      splices,
      imports: [{ specifier, name: advised.name, isType: false }],
      evidence: [`its @deprecated tag names ${advised.name} from ${specifier}, which takes the same arguments`],
      doubt:
        doubtOnAdvice(tagged.comment, advised.name) ??
        (isResultLost ? 'The function may leave the object as it is, and its result is not used.' : undefined),
    };
  });
}

function doubtOnAdvice(comment: string, name: string): string | undefined {
  const advice = comment.split('@example')[0]?.split('@deprecated')[1] ?? '';
  if (isCautious(advice)) return 'The maintainers attach a warning or a condition to it.';
  const calls = (advice.replace(/```[^]*/, '').match(/`[^`]*`/g) ?? []).filter(
    (code) => code.includes(`${name}(`) && !code.includes(`.${name}(`),
  );
  const isWhole = (code: string): boolean =>
    code.replace(/^`(?:await )?/, '').startsWith(`${name}(`) && /\);?`$/.test(code);
  return calls.every(isWhole) ? undefined : `The maintainers' example does more than call ${name}.`;
}

/** The exports that a deprecation shows as called, from the entries that it names or else from the main one. */
function functionsIn(comment: string, { name: packageName, after }: BothVersions): { subpath: string; name: string }[] {
  const advice = comment.slice(comment.indexOf('@deprecated'));
  const subpaths = [...advice.matchAll(/['"`]([@\w./-]+)['"`]/g)]
    .filter(([, specifier = '']) => packageNameOf(specifier) === packageName)
    .map(([, specifier = '']) => `.${specifier.slice(packageName.length)}`);
  const found = [...advice.matchAll(/(?<![\w$.])([\w$]+)\(|`([\w$]+)`|@link ([\w$]+)/g)].flatMap((match) => {
    const name = match.slice(1).find(Boolean) ?? '';
    const subpath = [...subpaths, '.'].find((one) => after.entry(one)?.names.has(name));
    return subpath ? { subpath, name } : [];
  });
  return uniqueBy(found, ({ name }) => name);
}

function takesOneMore(now: Signature, was: Signature, count: number): boolean {
  const rest = now.parameters.slice(1);
  return (
    was.parameters.length >= count &&
    (was.givesPromise === true) === (now.givesPromise === true) &&
    rest.slice(count).every(({ isOptional }) => isOptional) &&
    was.parameters.slice(0, count).every(({ name }, index) => rest[index]?.name === name)
  );
}

/** The method's own object, or the one that holds it where the tag writes `first.part.method` for a parameter `first`. */
function objectFor(
  { parameters: [first] }: Signature,
  receiver: Node,
  { owner, comment, name }: Definition,
): Node | null {
  if (!first) return null;
  if (first.type?.replace(/<[^]*/, '') === owner || comment.includes(`\`${first.name}.${name}(`)) return receiver;
  const isHeld =
    receiver.type === 'MemberExpression' &&
    receiver.property.type === 'Identifier' &&
    comment.includes(`\`${first.name}.${receiver.property.name}.${name}(`);
  return isHeld ? receiver.object : null;
}
