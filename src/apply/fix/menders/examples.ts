import type { Node } from '@babel/types';
import { sortedBy, uniqueBy } from '../../../host/collections.ts';
import { type Path, closest, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { type Example, examplesIn } from '../evidence/examples.ts';
import { loadsIn } from '../syntax/loads.ts';
import { isFree } from '../syntax/rename-taken.ts';
import { type Part, rewriting } from '../syntax/rewriting.ts';
import { type SourceFile, endOf, nodesIn, parseSource, quotedIn, startOf, textOf } from '../syntax/source-file.ts';
import { type Draft, type Spot, linesAt } from './spot.ts';

/** An expression of the maintainers' example, and what it becomes. What both have stands for any code. */
interface Rule {
  example: Example;
  before: SourceFile;
  after: SourceFile;
  from: Path;
  to: Path;
  variables: Set<string>;
}

const IGNORED = /^(?:start|end|loc|range|extra|shorthand|optional|\w+Comments)$/;

/** Code that has the form of a "before" in the notes gets the form of its "after". */
export function followExamples(spot: Spot): Draft[] {
  const { file, name, clues, finding } = spot;
  const rules = clues
    .statementsOn(finding.package)
    .flatMap((one) => examplesIn(one, name))
    .flatMap((example) => rulesIn(example, name));
  const drafts = file.paths.flatMap((path) => {
    const lines = rules.length > 0 ? linesAt(spot, path.node) : [];
    const own = uniqueBy(
      lines.length > 0 ? rules.flatMap((rule) => applied(spot, rule, path, lines) ?? []) : [],
      ({ splices }) => JSON.stringify(splices),
    );
    return own.map((one) => (own.length > 1 ? { ...one, doubt: 'The notes show several ways.' } : one));
  });
  // An import of the old name goes with its last use.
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
    /^(?:arguments|elements|object|expression)$/.test(key) ||
    (key === 'value' && (parent?.node.type === 'ObjectProperty' || one.type === 'StringLiteral'));
  return nodesIn(file, node).slice(1).filter(isValue);
}

function applied(spot: Spot, rule: Rule, path: Path, lines: number[]): Draft | null {
  const { file } = spot;
  const { before, after, from, to, variables, example } = rule;
  const bound = new Map<string, Node>();
  const values = new Set(valuesIn(before, from.node).map(({ node }) => node));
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
    const keys = new Set([...Object.keys(pattern), ...Object.keys(actual)].filter((key) => !IGNORED.test(key)));
    return [...keys].every((key) => matches(Reflect.get(pattern, key), Reflect.get(actual, key)));
  };
  if (!matches(from.node, path.node)) return null;

  const imports: NonNullable<Draft['imports']> = [];
  const loaded = loadsIn(after).flatMap(({ specifier, taken }) => taken.map((one) => ({ ...one, specifier })));
  const helpers = after.paths.flatMap(({ node }) => helperIn(after, node, before) ?? []);
  const invented: string[] = [];
  const write = (whole: Node): Part[] => {
    const parts: Part[] = [];
    let offset = startOf(whole);
    const slots = new Set(valuesIn(after, whole).map(({ node }) => node));
    for (const one of nodesIn(after, whole)) {
      const { node, key, parent } = one;
      if (startOf(node) < offset) continue;
      const text = textOf(after, node);
      const isReference = node.type === 'Identifier' && !/^(?:key|property)$/.test(key);
      const helper = isReference ? helpers.find(({ name }) => name === text) : undefined;
      const value = slots.has(node) || node === whole ? bound.get(text) : undefined;
      const isLoose = value && key === 'object' && !/^(?:Identifier|(?:Member|Call|This)Expression)$/.test(value.type);
      const label =
        parent && 'shorthand' in parent.node && parent.node.shorthand && value && textOf(file, value) !== text
          ? `${text}: `
          : '';
      const string = node.type === 'StringLiteral' && parent?.node.type !== 'JSXAttribute' ? constantText(node) : null;
      const replacement = value
        ? isLoose
          ? ['(', value, ')']
          : [label, value]
        : helper
          ? write(helper.init)
          : string === null
            ? null
            : [quotedIn(file, string)];
      const source =
        isReference && !replacement ? loaded.find(({ form, name }) => form === 'listed' && name === text) : undefined;
      if (source) imports.push({ specifier: source.specifier, name: text, isType: false });
      else if (!value && !helper && (isReference || node.type.endsWith('Literal')) && !example.before.includes(text))
        invented.push(text);
      if (!replacement) continue;
      parts.push(after.text.slice(offset, startOf(node)), ...replacement);
      offset = endOf(node);
    }
    return [...parts, after.text.slice(offset, endOf(whole))]
      .map((part) => (typeof part === 'string' ? part.replace(/\n\s*/g, ' ') : part))
      .filter(Boolean);
  };
  const splices = rewriting(file, path.node, sortedBy(bound.values(), startOf), write(to.node));
  const waits =
    nodesIn(after, to.node).some(({ node }) => node.type === 'AwaitExpression') &&
    !closest(path, ({ node }) => 'async' in node && node.async === true);
  const isShadowed = imports.some(
    ({ name, specifier }) =>
      !isFree(file.text, name) &&
      !loadsIn(file).some((load) => load.specifier === specifier && load.taken.some((one) => one.name === name)),
  );
  if (!splices?.length || waits || isShadowed) return null;
  const isResultLost =
    from.parent?.node.type === 'ExpressionStatement' &&
    helpers.length > 0 &&
    path.parent?.node.type !== 'ExpressionStatement';
  const doubt = example.isWarnedOf
    ? 'The notes warn of a difference there.'
    : invented.length > 0
      ? `The example brings its own ${invented[0]}.`
      : isResultLost
        ? 'The example does not use the result.'
        : undefined;
  const shown = (source: SourceFile, { node }: Path): string => textOf(source, node).replace(/\s+/g, ' ');
  return {
    lines,
    splices,
    imports,
    evidence: [`${example.source} shows ${shown(before, from)} becoming ${shown(after, to)}`],
    doubt,
  };
}
