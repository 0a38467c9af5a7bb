import type { Node } from '@babel/types';
import { remembered, sortedBy, uniqueBy } from '../../../host/collections.ts';
import type { Site } from '../../../impact/findings.schema.ts';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { closest, isFunction, keyName, positionOf } from '../../../usage/syntax/tree.ts';
import type { Clues } from '../clues.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { renamedInExamples } from '../evidence/examples.ts';
import { areConvertedApart, keysAfter, mayBeOpposite, takeOtherValues } from '../evidence/keys.ts';
import { differInScale, differInUnits } from '../evidence/likeness.ts';
import { nestingsOf } from '../evidence/nestings.ts';
import { commandsAfter, replacementsOf, respellingsOf, statementsIn } from '../evidence/own-words.ts';
import { calledInItsPlace } from '../evidence/readmes.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { type Successor, adviceOn, isWarnedOf } from '../evidence/successors.ts';
import { twinsOf, withoutSuffix } from '../evidence/twins.ts';
import { passesOn, rivalryOf } from '../evidence/wrappers.ts';
import { bracesOf } from '../syntax/rename-taken.ts';
import {
  type SourceFile,
  type Splice,
  endOf,
  inserting,
  lineAt,
  replacing,
  startOf,
  touches,
} from '../syntax/source-file.ts';
import { type NameUse, membersAt } from '../syntax/uses.ts';
import { statementsOn } from '../work.ts';
import { adjustedUses } from './calls.ts';
import { type Draft, type Spot, linesAt, ownersOf } from './spot.ts';

const found = new WeakMap<Clues, Map<string, Successor[]>>();

/** The names that may take the place of the finding's, the surest first. */
export function successorsOf(spot: Spot, use?: NameUse): Successor[] {
  const owners = ownersOf(spot, use);
  const references = use?.receiver ? [use.path] : (use?.origin?.taken.references ?? []);
  const isOnlyNamed = references.length > 0 && references.every(({ key }) => key === 'typeName');
  const isTyped = isTypeScriptFile(spot.file.path);
  const known = found.get(spot.clues) ?? new Map<string, Successor[]>();
  found.set(spot.clues, known);
  return remembered(
    known,
    [spot.finding.id, spot.name, spot.versions?.before.version, isOnlyNamed, owners, isTyped].join(),
    () => search(spot, owners, isOnlyNamed),
  );
}

function search(spot: Spot, owners: string[], isOnlyNamed: boolean): Successor[] {
  const { finding, change, name, clues, versions } = spot;
  const old = versions?.before.code.on(owners, name) ?? [];
  // A plugin's rule is written with a prefix, which stays.
  const prefix = /^rules\.(.+)\//.exec(change.name ?? '')?.[1] ?? '';
  const statements = [
    ...statementsOn(finding, change, clues),
    ...(versions ? statementsIn(name, old, versions) : []),
  ].map((one) => (prefix && one.text.includes(name) ? { ...one, text: one.text.replaceAll(`${prefix}/`, '') } : one));
  const symbol = /^[\w$.]+$/.test(finding.symbol ?? '') && !isWord(spot) ? (finding.symbol ?? '') : name;
  const { successors, doubtful } = adviceOn(symbol, statements, isWord(spot), {
    owners: old.flatMap(({ owner }) => owner ?? []),
    forms: statements.flatMap(({ parameters }) => parameters ?? []),
    packageName: versions?.name,
  });
  const shown = [
    ...renamedInExamples(name, statements),
    ...(versions && isWord(spot)
      ? [...replacementsOf(name, prefix, versions), ...commandsAfter(name, versions), ...keysAfter(name, versions)]
      : []),
    ...(versions
      ? twinsOf(old, name, versions, isOnlyNamed).filter((one) => !isWord(spot) || !isOnlyExport(one.name, versions))
      : []),
    ...(versions && !isWord(spot) ? calledInItsPlace(name, versions) : []),
    ...(versions ? nestingsOf(old, name, versions) : []),
    ...(versions && isWord(spot) ? respellingsOf(name, versions) : []),
  ].map((one) =>
    // Whatever the notes warn of, a type changes nothing that runs.
    !isOnlyNamed && isWarnedOf(name, one.name, statements)
      ? { ...one, doubt: 'The maintainers attach a warning or a condition to it.' }
      : one,
  );
  const isPossible = (one: Successor): boolean =>
    !versions || (versions.after.code.named(one.name).length > 0 && !differInKind(old, owners, one.name, versions));
  const real = doubtful.filter((one) => isWord(spot) || isPossible(one));
  const tested = [...successors, ...shown].map((one) => ({
    ...one,
    doubt: one.doubt ?? doubtOnRename(spot, owners, one),
  }));
  // Of several names for one thing, the others may be deprecated too.
  const tagged = new Set(finding.note?.text.match(/[\w$]+/g));
  return uniqueBy(
    sortedBy(
      [...tested, ...real],
      ({ doubt }) => Number(doubt !== undefined),
      (one) => Number(!tagged.has(one.name)),
    ),
    (one) => one.name,
  );
}

/** Such a name can't be a key, however much it looks like one. */
function isOnlyExport(name: string, { after }: BothVersions): boolean {
  const all = after.code.named(name);
  return all.length > 0 && all.every(({ owner }) => owner === 'exports' || owner === null);
}

/** Evidence in the code that a replacement behaves differently, even if the notes name it. */
export function doubtOnRename(spot: Spot, owners: string[], { name: next, evidence }: Successor): string | undefined {
  const { name, versions } = spot;
  if (!versions) return undefined;
  const old = versions.before.code.on(owners, name);
  const isNamedIn = ([path, text]: [string, string]): boolean => path.includes(next) || text.includes(next);
  if (spot.change.kind === 'setting-refused' && ![...versions.after.code.texts].some(isNamedIn))
    return `The new version does not mention ${next}.`;
  // The old code of a name that has taken over another's form says nothing of its new code.
  const hasTakenOver = withoutSuffix(old, name, versions).some((one) => one.name === next);
  const rivalry = hasTakenOver ? null : rivalryOf(old, next, versions);
  if (rivalry === 'own-code') return `${name} and ${next} each had code of their own.`;
  if (rivalry === 'adds')
    return /\bby default\b|\b(?:same|identical|drop-in|unchanged)\b/.test(evidence)
      ? undefined
      : `${name} did more than call ${next}.`;
  const now = versions.after.code.on(owners, next);
  if (!isWord(spot) && differInKind(old, owners, next, versions))
    return `One of ${name} and ${next} is a value, and the other a function.`;
  if (isWord(spot) && mayBeOpposite(name, next, old, versions))
    return `${name} and ${next} were two switches, which may point in opposite ways.`;
  // In TypeScript, the compiler judges the value.
  if (!isTypeScriptFile(spot.file.path) && takeOtherValues(old, now))
    return `${next} is declared with another type than ${name}.`;
  const wordsOf = (own: string, all: Definition[]): string =>
    [own, ...all.map(({ description }) => description)].join(' ');
  const own = old.filter((one) => !passesOn(one, next));
  const isScaled = isWord(spot)
    ? areConvertedApart(name, next, versions)
    : differInScale(
        own,
        now.filter((one) => !passesOn(one, name)),
      );
  return isScaled || differInUnits(wordsOf(name, old), wordsOf(next, now))
    ? `${next} seems to take or give its value in another unit or sense.`
    : undefined;
}

function differInKind(old: Definition[], owners: string[], next: string, { before, after }: BothVersions): boolean {
  const now = after.code.on(owners, next);
  const isMethod = (all: Definition[]): boolean =>
    !isData(all) && all.some((one) => isFunction(implementationOf(one).node));
  const wasData = isData(old) || (/^get[A-Z]/.test(next) && signaturesOf(old, before.code).length === 0);
  return (old.length > 0 && wasData && isMethod(now)) || (isMethod(old) && isData(now));
}

/** A plain value beside a method of its name is another object's, such as a counter. */
function isData(all: Definition[]): boolean {
  const nodes = all.map((one) => implementationOf(one).node);
  const isPlain =
    nodes.some(({ type }) => /Literal$|^(?:Array|Object)Expression$/.test(type)) && !nodes.some(isFunction);
  return isPlain || nodes.some((node) => 'kind' in node && /^[gs]et$/.test(String(node.kind)));
}

/** It is a key, a prop, a rule, a flag or a command, and no value. */
function isWord({ change: { kind } }: Spot): boolean {
  return ['option-removed', 'markup-removed', 'setting-refused', 'flag-removed', 'command-removed'].includes(kind);
}

/** Another name for a member, where it is read or called. */
export function renameMembers(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  const uses = membersAt(file, sites, name).filter(({ path }) => path.parent?.node.type !== 'JSXClosingElement');
  return uses.flatMap((use) =>
    successorsOf(spot, use).flatMap((successor) => {
      // What an ES module exports by name is no member of its other exports.
      const entry = use.origin && use.origin.taken.name !== '*' ? versions?.after.entry('.') : null;
      const isExport = ({ owner }: Definition): boolean => owner === 'exports' || owner === null;
      if (
        entry?.isEsModule &&
        entry.names.has(successor.name) &&
        versions?.after.code.named(successor.name).every(isExport)
      )
        return [];
      const signatures = (side: 'before' | 'after', word: string): ReturnType<typeof signaturesOf> =>
        versions ? signaturesOf(versions[side].code.on(ownersOf(spot, use), word), versions[side].code) : [];
      const pair = {
        was: signatures('before', name),
        now: signatures('after', successor.name),
        throws: '',
        specifier: '',
        exports: [],
      };
      const adjusted = adjustedUses(file, [use.path], pair);
      return {
        ...adjusted,
        lines: linesAt(spot, use.word),
        splices: [...withClosingTag(use).map((word) => replacing(word, successor.name)), ...(adjusted.splices ?? [])],
        evidence: [successor.evidence, ...adjusted.evidence],
        doubt:
          successor.doubt ??
          adjusted.doubt ??
          (isOverridden(file, successor.name) ? `A subclass here has its own ${successor.name}.` : undefined),
      };
    }),
  );
}

function isOverridden({ paths }: SourceFile, name: string): boolean {
  return paths.some(({ node, key, parent }) => {
    const owner = parent?.parent?.parent?.node;
    return key === 'key' && keyName(node) === name && owner && 'superClass' in owner && owner.superClass;
  });
}

function withClosingTag({ word, path }: NameUse): Node[] {
  const element = path.parent?.node.type === 'JSXOpeningElement' ? path.parent.parent?.node : undefined;
  const closing = element?.type === 'JSXElement' ? element.closingElement?.name : undefined;
  return closing?.type === 'JSXMemberExpression' ? [word, closing.property] : [word];
}

/** Another name for a key of an object or a pattern, for a prop, or for a word of a config or a script. */
export function renameWords(spot: Spot): Draft[] {
  const { file, sites, name, change } = spot;
  if ('value' in change && change.value !== null) return [];
  const places = sites.flatMap((site) => {
    const rename =
      keyAt(file, site, name, isWord(spot) || change.kind === 'deprecated') ??
      (isWord(spot) ? wordAt(file, site, name) : null);
    return rename ? { line: site.line, rename, isShared: isSharedAt(file, site, name) } : [];
  });
  return (places.length > 0 ? successorsOf(spot) : []).flatMap(({ name: successor, evidence, doubt }) =>
    places.flatMap(({ line, rename, isShared }) => {
      const splices = rename(successor);
      const own = isShared ? 'Other code uses this object too, and may need the old key.' : undefined;
      return splices.length > 0 ? { lines: [line], splices, evidence: [evidence], doubt: doubt ?? own } : [];
    }),
  );
}

/** Whether the key is in a variable's object, which has more than one use. */
function isSharedAt(file: SourceFile, { line }: Site, name: string): boolean {
  return file.paths.some((path) => {
    const isKey = path.key === 'key' && keyName(path.node) === name && touches(path.node, [line]);
    const outer = isKey ? closest(path.parent, ({ node }) => !/^Object(?:Property|Expression)$/.test(node.type)) : null;
    const id = outer?.node.type === 'VariableDeclarator' ? outer.node.id : null;
    const binding = outer && id?.type === 'Identifier' ? file.scopes.bindingOf(id, outer) : undefined;
    return binding !== undefined && file.scopes.referencesTo(binding).length > 1;
  });
}

type Rename = (name: string) => Splice[];

/** An object that has the new key already would get it twice. */
function keyAt(file: SourceFile, { line, column }: Site, old: string, isGiven: boolean): Rename | null {
  const keys = file.paths.filter(({ node, key, parent }) => {
    const holder = parent?.parent?.node.type;
    const isKey = isGiven
      ? (key === 'key' && holder === 'ObjectExpression') || (parent?.node.type === 'JSXAttribute' && key === 'name')
      : key === 'key' && holder === 'ObjectPattern';
    return isKey && keyName(node) === old && touches(node, [line]);
  });
  const [key] = sortedBy(keys, ({ node }) => Math.abs(positionOf(node).column - column));
  const { node: property, parent: holder } = key?.parent ?? {};
  const source = holder?.parent?.node;
  const isImport =
    source?.type === 'VariableDeclarator' &&
    /^(?:require|await import)\(/.test(file.text.slice(startOf(source.init ?? source)));
  if (!key || !property || isImport) return null;
  return (successor) => {
    const [name = '', inner] = successor.split('.');
    if (
      file.paths.some(
        (one) => one.parent?.parent === holder && /^(?:key|name)$/.test(one.key) && keyName(one.node) === name,
      )
    )
      return [];
    if (inner !== undefined) {
      if (inner !== old) return [];
      // Two keys that move into one object would each make it. A pattern allows that, and a compiler objects.
      const isSafe = holder?.node.type === 'ObjectPattern' || isTypeScriptFile(file.path);
      const [open, close] = bracesOf(file);
      return isSafe && property.type === 'ObjectProperty'
        ? [inserting(startOf(property), `${name}: ${open}`), inserting(endOf(property), close)]
        : [];
    }
    const quote =
      key.node.type === 'StringLiteral'
        ? file.text.charAt(startOf(key.node))
        : /^[\w$]+$/.test(name) || key.node.type === 'JSXIdentifier'
          ? ''
          : "'";
    const text = quote + name + quote;
    return [
      'shorthand' in property && property.shorthand
        ? inserting(startOf(key.node), `${text}: `)
        : replacing(key.node, text),
    ];
  };
}

/** Markup may write `someProp` as `some-prop`. */
function wordAt(file: SourceFile, { line, column, via }: Site, old: string): Rename | null {
  const dashed = (name: string): string => name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const { start: offset, text: own } = lineAt(file, line);
  const words = [...own.matchAll(/[\w$-]+/g)].filter(([one]) => one === old || one === dashed(old));
  const [word] = sortedBy(words, ({ index }) => Math.abs(index + 1 - column));
  if (!word) return null;
  return (name) => {
    const written = word[0] === old ? name : dashed(name);
    const keys = via === 'config' && !old.startsWith('-') ? file.text.match(/[\w$-]+(?=['"]?\s*[:=])/g) : null;
    const isTaken = (keys ?? own.split(/[^\w$-]+/)).includes(written);
    return isTaken || name.includes('.')
      ? []
      : [{ start: offset + word.index, end: offset + word.index + word[0].length, text: written }];
  };
}
