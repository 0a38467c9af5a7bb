import { type BinaryExpression, type Node, SyntaxKind, isBinaryExpression } from 'typescript/ast';
import { TypeFlags } from 'typescript/sync';
import type { Symptom } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { TypeSources, childrenOf } from './type-sources.ts';
import type { TypedProgram } from './typed-program.ts';

type Nullish = 'null' | 'undefined';

/** A strict comparison of `value` with `null` or `undefined`. */
interface Test {
  node: BinaryExpression;
  value: Node;
  against: Nullish;
}

const FLAGS = { null: TypeFlags.Null, undefined: TypeFlags.Undefined };
const OTHER = { null: 'undefined', undefined: 'null' } as const;
const STRICT = new Set([SyntaxKind.EqualsEqualsEqualsToken, SyntaxKind.ExclamationEqualsEqualsToken]);

/**
 * Finds tests for `null` where a package now gives `undefined`, and the reverse. The compiler lets any value be compared
 * with either.
 */
export function staleNullishTests(compilation: Compilation): Symptom[] {
  const { programs, files } = compilation;
  return files.flatMap((file) => {
    const source = programs.after.program.getSourceFile(file);
    const tests =
      source && /[!=]== ?(?:null|undefined)|(?:null|undefined) ?[!=]==/.test(source.text) ? testsIn(source) : [];
    const coversBoth = ({ node, value, against }: Test): boolean =>
      tests.some(
        (one) => one.node.parent === node.parent && one.against !== against && one.value.getText() === value.getText(),
      );
    return tests.flatMap((test) => (coversBoth(test) ? [] : (symptomOf(compilation, file, test) ?? [])));
  });
}

function testsIn(node: Node): Test[] {
  const inner = childrenOf(node).flatMap(testsIn);
  if (!isBinaryExpression(node) || !STRICT.has(node.operatorToken.kind)) return inner;
  const [value, other] = /^(?:null|undefined)$/.test(node.left.getText())
    ? [node.right, node.left]
    : [node.left, node.right];
  const against = other.getText();
  return against === 'null' || against === 'undefined' ? [{ node, value, against }, ...inner] : inner;
}

function symptomOf({ workspace, programs }: Compilation, file: string, test: Test): Symptom | undefined {
  const { before, after } = programs;
  const { node, value, against } = test;
  const instead = OTHER[against];
  if (nullishOf(after, value) !== FLAGS[instead]) return undefined;
  let today = before.tokenAt(file, value.getStart());
  while (today && today.end < value.end) today = today.parent;
  if (!today || nullishOf(before, today) !== FLAGS[against]) return undefined;

  const cause = new TypeSources(after).find([value], (name) => {
    const symbol = after.checker.getSymbolAtLocation(name);
    const movers = symbol?.declarations.flatMap((one) => workspace.moverOf(after.packageOf(one)) ?? []) ?? [];
    return movers[0]?.target;
  });
  if (cause === undefined) return undefined;
  const path = value.getText().replace(/\s+/g, ' ');
  return {
    target: cause,
    level: 'possible',
    basis: 'types',
    change: { kind: 'result-changed', name: path, owner: null, path },
    proof: `This tests for ${against}. By today's types the value can be ${against}, and by the new ones it is ${instead} instead.`,
    sites: [workspace.siteAt(sourcePathOf(file, after.mount), node.getStart(), node.end)],
  };
}

function nullishOf({ checker }: TypedProgram, value: Node): number {
  const type = checker.getTypeAtLocation(value);
  const options = type.isUnionType() ? type.getTypes() : [type];
  return options.reduce((all, { flags }) => all | (flags & (FLAGS.null | FLAGS.undefined)), 0);
}
