import type { CallExpression, Node } from '@babel/types';
import type { UnfollowedLoad } from '../module-references.ts';
import { isRequireCall } from './require-calls.ts';
import type { Scopes } from './scopes.ts';
import { type Path, calleeName, constantText, positionOf } from './tree.ts';
import { UseTracer } from './use-tracer.ts';

/** A webpack loader before the name, as in `raw-loader!name`, or Deno's `npm:name`. */
const PREFIX = /^.*!|^npm:/;

/**
 * The places at this node that load a module in a way that the detectors can't follow. They are uses all the same, and
 * an upgrade must not be called clear without them.
 */
export function unfollowedLoadsAt(path: Path, scopes: Scopes): UnfollowedLoad[] {
  const { node } = path;
  if (node.type === 'ImportDeclaration' || node.type === 'ImportExpression') return loadOf(node.source, path, scopes);
  if (node.type !== 'CallExpression') return [];
  const listed = amdDependencies(node);
  if (listed.length > 0) return listed.flatMap((entry) => located(constantText(entry), entry));
  const [source] = node.arguments;
  if (!source) return [];
  if (isRequireCall(node, path, scopes)) return loadOf(source, path, scopes);
  const specifier = constantText(source);
  if (specifier === null || !isOtherLoader(node.callee, path, scopes)) return [];
  const tracer = new UseTracer(scopes, new Map());
  if (calleeName(node.callee) === 'importActual') tracer.fromPromise(path);
  else tracer.fromLoad(path);
  // A mock that only passes the whole module on depends on no export of it.
  return tracer.uses.flatMap(({ symbol, line, column }) => (symbol === '*' ? [] : { specifier, line, column }));
}

function loadOf(source: Node, at: Path, scopes: Scopes): UnfollowedLoad[] {
  const written = constantText(source);
  if (written === null) return located(knownStart(source, at, scopes), source);
  return PREFIX.test(written) ? located(written.replace(PREFIX, ''), source) : [];
}

/** What a computed specifier is known to start with, where that includes the whole name of a package. */
function knownStart(node: Node, at: Path, scopes: Scopes): string | null {
  const value = valueOf(node, at, scopes);
  let first = value;
  while (first.type === 'BinaryExpression' && first.operator === '+') first = first.left;
  const start = first.type === 'TemplateLiteral' ? (first.quasis[0]?.value.cooked ?? null) : constantText(first);
  return constantText(value) ?? (start !== null && /^(?:@[^/]+\/)?[^/@]+\//.test(start) ? start : null);
}

/** The strings in `define([…], factory)` and `require([…], callback)`. */
function amdDependencies({ callee, arguments: all }: CallExpression): Node[] {
  if (callee.type !== 'Identifier' || !['define', 'require'].includes(callee.name)) return [];
  const list = all.slice(0, -1).find((argument) => argument.type === 'ArrayExpression');
  return list?.elements.filter((element) => element !== null) ?? [];
}

/** A test runner's way around its mocks, `require.main.require`, or another name for `require`. */
function isOtherLoader(callee: Node, at: Path, scopes: Scopes): boolean {
  const name = calleeName(valueOf(callee, at, scopes));
  if (name === 'require' && callee.type === 'Identifier') return callee.name !== 'require';
  if (name === 'require' && callee.type === 'MemberExpression') return calleeName(callee.object) === 'main';
  return name === 'requireActual' || name === 'importActual' || name === '__non_webpack_require__';
}

/** The expression that a variable was declared with, or else the node itself. */
function valueOf(node: Node, at: Path, scopes: Scopes): Node {
  const declaration = node.type === 'Identifier' ? scopes.bindingOf(node, at)?.declaration.node : undefined;
  return (
    (declaration?.type === 'VariableDeclarator' && declaration.id.type === 'Identifier' && declaration.init) || node
  );
}

function located(specifier: string | null, node: Node): UnfollowedLoad[] {
  return specifier ? [{ specifier, ...positionOf(node) }] : [];
}
