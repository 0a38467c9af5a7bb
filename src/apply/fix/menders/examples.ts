import type { Node } from '@babel/types';
import { sortedBy, uniqueBy } from '../../../host/collections.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, constantText, keyName } from '../../../usage/syntax/tree.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { type Example, examplesIn } from '../evidence/examples.ts';
import { statementsIn } from '../evidence/own-words.ts';
import { nicknamesOf } from '../evidence/readmes.ts';
import { parameterNamesOf, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { loadsIn } from '../syntax/loads.ts';
import { isFree } from '../syntax/rename-taken.ts';
import { type Part, isTight, rewriting, startsBlock, takesAnyExpression } from '../syntax/rewriting.ts';
import {
  type SourceFile,
  endOf,
  nodesIn,
  parseSource,
  quotedIn,
  removing,
  spliced,
  startOf,
  textOf,
} from '../syntax/source-file.ts';
import { canAwait } from '../syntax/timing.ts';
import { type NameUse, useOf } from '../syntax/uses.ts';
import { statementsOn } from '../work.ts';
import { doubtOnRename } from './names.ts';
import { type Draft, type Spot, linesAt, ownersOf } from './spot.ts';

/** A rewrite rule from the maintainers' example. Names that occur on both sides are variables, and match any code. */
interface Rule {
  example: Example;
  before: SourceFile;
  after: SourceFile;
  from: Path;
  to: Path;
  variables: Set<string>;
}

const IGNORED = /^(?:start|end|loc|range|extra|shorthand|optional|\w+Comments)$/;

/** Rewrites code that matches a "before" example in the notes to the form of its "after". */
export function followExamples(spot: Spot): Draft[] {
  const { file, name, clues, finding, change, versions } = spot;
  const old = versions?.before.code.on(ownersOf(spot), name) ?? [];
  const [signature] = versions ? signaturesOf(old, versions.before.code) : [];
  const parameters = signature ? parameterNamesOf(signature) : null;
  const rules = [...statementsOn(finding, change, clues), ...(versions ? statementsIn(name, old, versions) : [])]
    .flatMap((one) => examplesIn(one, name, parameters))
    .flatMap((example) => rulesIn(versions ? withBareExports(example, versions) : example, name));
  const drafts = file.paths.flatMap((path) => {
    const lines = rules.length > 0 ? linesAt(spot, path.node) : [];
    const own = uniqueBy(
      lines.length > 0 ? rules.flatMap((rule) => applied(spot, rule, path, lines) ?? []) : [],
      ({ splices }) => JSON.stringify(splices),
    );
    return own.map((one) => (own.length > 1 ? { ...one, doubt: 'The notes show several ways.' } : one));
  });
  // The import of the old name is removed with its last use.
  const loads = loadsIn(file).filter(({ taken }) => taken.some((one) => one.name === name));
  const atImport = linesAt(spot, ...loads.map(({ statement }) => statement.node));
  if (atImport.length === 0 || drafts.length === 0) return drafts;
  return [
    {
      lines: [...atImport, ...drafts.flatMap(({ lines }) => lines)],
      splices: drafts.flatMap(({ splices = [] }) => splices),
      imports: drafts.flatMap(({ imports = [] }) => imports),
      evidence: drafts.flatMap(({ evidence }) => evidence),
      doubt: drafts.find(({ doubt }) => doubt)?.doubt,
    },
  ];
}

/** `kit.open()` is written `open()`, since the project may take it from the package in any way. */
function withBareExports(example: Example, versions: BothVersions): Example {
  const isItsNickname = (word: string): boolean =>
    isFree(example.before, word) && nicknamesOf(versions.name, versions.after).includes(word);
  const bare = (code: string): string => {
    const file = parseSource('example.tsx', code);
    const splices = file.paths.flatMap((path) => {
      const { origin, receiver, word } = useOf(file, path);
      const isExport = [versions.before, versions.after].some((side) =>
        side.entry('.')?.names.has(keyName(word) ?? ''),
      );
      const isWhole = origin
        ? origin.load.specifier === versions.name && origin.taken.name === '*'
        : receiver !== null && isItsNickname(textOf(file, receiver));
      return receiver && isWhole && isExport ? removing(startOf(receiver), startOf(word)) : [];
    });
    return spliced(file, splices);
  };
  return { ...example, before: bare(example.before), after: bare(example.after) };
}

function rulesIn(example: Example, name: string): Rule[] {
  const [before, after] = [example.before, example.after].map((code) => parseSource('example.tsx', code)) as [
    SourceFile,
    SourceFile,
  ];
  const statementsOf = (file: SourceFile): Path[] => {
    const loads = loadsIn(file).map(({ statement }) => statement.node);
    return file.paths.filter(
      ({ node, parent, key }) => parent?.node.type === 'Program' && key === 'body' && !loads.includes(node),
    );
  };
  const old = statementsOf(before);
  // A new variable that is read once is written out in that place.
  const fresh = statementsOf(after).filter(
    ({ node }) => old.length === statementsOf(after).length || !helperIn(after, node, before),
  );
  if (old.length !== fresh.length) return [];
  return old.flatMap((statement, index) => {
    const [from, to] = differenceOf(before, statement, after, fresh[index] ?? statement, name);
    if (
      !from ||
      !to ||
      !/Expression$|^JSXElement$/.test(from.node.type) ||
      !/Expression$|^JSXElement$|^Identifier$/.test(to.node.type)
    )
      return [];
    const textsOf = (file: SourceFile, { node }: Path): string[] =>
      valuesIn(file, node).map((one) => textOf(file, one.node));
    const kept = new Set(
      [to, ...after.paths.filter(({ node }) => helperIn(after, node, before))].flatMap((one) => textsOf(after, one)),
    );
    const variables = new Set(
      textsOf(before, from).filter((text) => kept.has(text) && !text.split(/[^\w$]+/).includes(name)),
    );
    return { example, before, after, from, to, variables };
  });
}

function helperIn(file: SourceFile, node: Node, before: SourceFile): { name: string; init: Node } | null {
  const [only, other] = node.type === 'VariableDeclaration' ? node.declarations : [];
  const name = only && !other ? keyName(only.id) : null;
  const isReadOnce =
    name !== null && isFree(before.text, name) && file.paths.filter((one) => keyName(one.node) === name).length === 2;
  return isReadOnce && only?.init ? { name, init: only.init } : null;
}

/** The smallest pair of expressions that holds all that differs, and the call or the access that has the name. */
function differenceOf(before: SourceFile, from: Path, after: SourceFile, to: Path, name: string): Path[] {
  const childrenOf = (file: SourceFile, parent: Path): Path[] =>
    nodesIn(file, parent.node).filter((one) => one.parent?.node === parent.node);
  const [olds, news] = [childrenOf(before, from), childrenOf(after, to)];
  const bare = (file: SourceFile, path?: Path): string => (path ? textOf(file, path.node).replace(/\s|;$/g, '') : '');
  const changed = olds.flatMap((one, index) =>
    bare(before, one) === bare(after, news[index]) ? [] : [[one, news[index] ?? to] as const],
  );
  const isNamed = ({ node }: Path): boolean =>
    textOf(before, node)
      .split(/[^\w$]+/)
      .includes(name);
  const [[inner, other] = [], more] = changed;
  if (!isNamed(from) || (changed.length === 0 && olds.length === news.length)) return [];
  const goesOn =
    inner &&
    other &&
    !more &&
    from.node.type === to.node.type &&
    olds.length === news.length &&
    isNamed(inner) &&
    inner.key !== 'callee' &&
    !/^(?:JSX)?Identifier$|^Object/.test(inner.node.type);
  return goesOn ? differenceOf(before, inner, after, other, name) : [from, to];
}

/** What can stand for other code: arguments, values, and what a chain starts from. */
function valuesIn(file: SourceFile, node: Node): Path[] {
  const isValue = ({ key, parent, node: one }: Path): boolean =>
    /^(?:arguments|elements|object|expression|expressions|left|right|argument)$/.test(key) ||
    (key === 'value' && (parent?.node.type === 'ObjectProperty' || one.type === 'StringLiteral'));
  return nodesIn(file, node).slice(1).filter(isValue);
}

function isReferenceAt({ node, key }: Path): boolean {
  return node.type === 'Identifier' && !/^(?:key|property)$/.test(key);
}

/** The new name, where a rule changes nothing else. */
function renamedBy({ before, after, from, to }: Rule, name: string): string | undefined {
  const tokensOf = (file: SourceFile, { node }: Path): string[] => textOf(file, node).match(/[\w$]+|\S/g) ?? [];
  const [was, now] = [tokensOf(before, from), tokensOf(after, to)];
  const next = now[was.indexOf(name)];
  return was.map((token) => (token === name ? next : token)).join() === now.join() ? next : undefined;
}

function applied(spot: Spot, rule: Rule, path: Path, lines: number[]): Draft | null {
  const { file, versions } = spot;
  const { before, after, from, to, variables, example } = rule;
  const bound = new Map<string, Node>();
  const values = new Set(valuesIn(before, from.node).map(({ node }) => node));
  /** How the project takes the package's exports here. */
  let taking: NameUse | undefined;
  const matches = (pattern: unknown, actual: unknown): boolean => {
    if (typeof pattern !== 'object' || typeof actual !== 'object' || !pattern || !actual)
      return (pattern ?? null) === (actual ?? null);
    const text = values.has(pattern as Node) ? textOf(before, pattern as Node) : '';
    if (variables.has(text))
      return (
        (actual as Node).type !== 'SpreadElement' &&
        textOf(file, bound.get(text) ?? (bound.set(text, actual as Node).get(text) as Node)) ===
          textOf(file, actual as Node)
      );
    const word = (pattern as Node).type === 'Identifier' ? keyName(pattern as Node) : null;
    const at = word ? nodesIn(file, path.node).find(({ node }) => node === actual) : undefined;
    const use = at && useOf(file, at);
    if (use?.origin && packageNameOf(use.origin.load.specifier) === versions?.name) {
      const isWhole = /^(?:\*|default)$/.test(use.origin.taken.name);
      if (use.receiver ? isWhole && keyName(use.word) === word : use.origin.taken.name === word) {
        taking = use;
        return true;
      }
    }
    const keys = new Set([...Object.keys(pattern), ...Object.keys(actual)].filter((key) => !IGNORED.test(key)));
    return [...keys].every((key) => matches(Reflect.get(pattern, key), Reflect.get(actual, key)));
  };
  if (!matches(from.node, path.node)) return null;

  const imports: NonNullable<Draft['imports']> = [];
  const loaded = loadsIn(after).flatMap(({ specifier, taken }) => taken.map((one) => ({ ...one, specifier })));
  const helpers = after.paths.flatMap(({ node }) => helperIn(after, node, before) ?? []);
  const invented: string[] = [];
  // A name that the example has elsewhere, or only as a member, need not exist in the project.
  const known = new Set(
    nodesIn(before, from.node)
      .filter(isReferenceAt)
      .map(({ node }) => keyName(node)),
  );
  const write = (whole: Node): Part[] => {
    const parts: Part[] = [];
    let offset = startOf(whole);
    const slots = new Set(valuesIn(after, whole).map(({ node }) => node));
    for (const one of nodesIn(after, whole)) {
      const { node, parent } = one;
      if (startOf(node) < offset) continue;
      const text = textOf(after, node);
      const isReference = isReferenceAt(one);
      const helper = isReference ? helpers.find(({ name }) => name === text) : undefined;
      const value = slots.has(node) || node === whole ? bound.get(text) : undefined;
      const isLoose = value && !isTight(value) && !takesAnyExpression(one);
      const label =
        parent && 'shorthand' in parent.node && parent.node.shorthand && value && textOf(file, value) !== text
          ? `${text}: `
          : '';
      const string = node.type === 'StringLiteral' && parent?.node.type !== 'JSXAttribute' ? constantText(node) : null;
      const isFresh = isReference && !value && !helper;
      const own = taking?.origin?.load.specifier ?? versions?.name ?? '';
      const isExport = isFresh && versions?.after.entry(`.${own.slice(versions.name.length)}`)?.names.has(text);
      const home = isFresh
        ? (loaded.find(({ form, name }) => form === 'listed' && name === text)?.specifier ?? (isExport ? own : null))
        : null;
      let replacement: Part[] | null = null;
      if (value) replacement = isLoose ? ['(', value, ')'] : [label, value];
      else if (helper) replacement = write(helper.init);
      else if (string !== null) replacement = [quotedIn(file, string)];
      else if (home === own && taking?.receiver) replacement = [`${textOf(file, taking.receiver)}.${text}`];
      else if (home) imports.push({ specifier: home, name: text, isType: false });
      const isNew = isReference
        ? !known.has(text)
        : node.type.endsWith('Literal') && !example.isRecipe && !example.before.includes(text);
      if (!home && !value && !helper && isNew) invented.push(text);
      if (!replacement) continue;
      parts.push(after.text.slice(offset, startOf(node)), ...replacement);
      offset = endOf(node);
    }
    return [...parts, after.text.slice(offset, endOf(whole))]
      .map((part) => (typeof part === 'string' ? part.replace(/\n\s*/g, ' ') : part))
      .filter(Boolean);
  };
  const parts = write(to.node);
  const isLoose =
    !isTight(to.node) && (!takesAnyExpression(path) || (to.node.type === 'ObjectExpression' && startsBlock(path)));
  const splices = rewriting(file, path.node, sortedBy(bound.values(), startOf), isLoose ? ['(', ...parts, ')'] : parts);
  const waits = nodesIn(after, to.node).some(({ node }) => node.type === 'AwaitExpression') && !canAwait(file, path);
  const isShadowed = imports.some(({ name, specifier }) => !canImport(file, specifier, name));
  if (!splices?.length || waits || isShadowed) return null;
  const isResultLost =
    from.parent?.node.type === 'ExpressionStatement' &&
    helpers.length > 0 &&
    path.parent?.node.type !== 'ExpressionStatement';
  // The example calls it on the package, and so does the project.
  const isOnModule = loadsIn(file).some(
    ({ specifier, taken }) =>
      specifier === versions?.name &&
      taken.some(
        ({ name, references }) =>
          /^(?:\*|default)$/.test(name) && references.some(({ node }) => node === bound.get(specifier)),
      ),
  );
  const doubts: [boolean, string][] = [
    [example.isWarnedOf, 'The notes warn of a difference there.'],
    [invented.length > 0, `The example brings its own ${invented[0]}.`],
    [isResultLost, 'The example does not use the result.'],
    [!isOnModule && mayMeanOtherOwner(spot, rule), `The example may be about another ${spot.name}.`],
  ];
  const shown = (source: SourceFile, { node }: Path): string => textOf(source, node).replace(/\s+/g, ' ');
  const evidence = `${example.source} shows ${shown(before, from)} becoming ${shown(after, to)}`;
  const next = renamedBy(rule, spot.name);
  const doubt =
    doubts.find(([holds]) => holds)?.[1] ?? (next && doubtOnRename(spot, ownersOf(spot), { name: next, evidence }));
  return {
    lines,
    splices,
    imports,
    evidence: [evidence],
    doubt,
  };
}

/** The example calls the name on any object, while the package had that method on several kinds of them. */
function mayMeanOtherOwner(spot: Spot, { before, from, variables }: Rule): boolean {
  const access = nodesIn(before, from.node).find(({ node, key }) => key === 'property' && keyName(node) === spot.name)
    ?.parent?.node;
  const receiver = access?.type === 'MemberExpression' ? textOf(before, access.object) : '';
  const owner = 'owner' in spot.change ? spot.change.owner : null;
  if (!variables.has(receiver) || receiver.toLowerCase() === owner?.toLowerCase()) return false;
  const members =
    spot.versions?.before.code.named(spot.name).filter((one) => one.owner !== null && one.owner !== 'exports') ?? [];
  return [true, false].some(
    (isType) => new Set(members.filter((one) => one.isType === isType).map((one) => one.owner)).size > 1,
  );
}
