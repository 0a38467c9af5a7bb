import type { Identifier, Node } from '@babel/types';
import { builtSpecifiers, isRelative } from '../../modules/specifiers.ts';
import { isRequireCall } from '../../usage/syntax/require-calls.ts';
import type { Indexed } from '../../usage/syntax/scopes.ts';
import { calleeName, constantText, isFunction, keyName } from '../../usage/syntax/tree.ts';

/** What the syntax alone says of where a value comes from. */
export interface Trail {
  /** What it was last called by whoever gave it, as in `req.db`, `const { db } = req` and `inject('db')`. */
  name: string | null;
  /** The variables on the way to it. */
  variables: string[];
  /** `handed`: it comes from a caller, or from some other place that the syntax does not show. */
  start: 'handed' | 'made' | 'global' | 'computed-load' | { specifier: string };
  /** It is another package itself, and nothing that comes out of one. */
  isPackage?: boolean;
}

const LONGEST_TRAIL = 30;

export function trailOf(node: Node, file: Indexed & { text: string }, steps: number = LONGEST_TRAIL): Trail {
  const at = file.paths.get(node);
  if (!at || steps === 0) return startingAt('handed');
  const back = (inner: Node): Trail => trailOf(inner, file, steps - 1);
  switch (node.type) {
    case 'Identifier': {
      const trail = variableTrail(node, file, back);
      return { ...trail, variables: [...trail.variables, node.name] };
    }
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return takenFrom(back(node.object), keyName(node.property, node.computed));
    case 'CallExpression':
    case 'OptionalCallExpression': {
      const text = constantText(node.arguments[0]);
      if (node.type !== 'CallExpression' || !isRequireCall(node, at, file.scopes))
        return takenFrom(back(node.callee), text);
      const specifier = text ?? builtSpecifiers(file.text.slice(node.start ?? 0, node.end ?? 0))[0];
      return startingAt(specifier === undefined ? 'computed-load' : { specifier });
    }
    case 'NewExpression': {
      const { start, variables } = back(node.callee);
      return { name: null, variables, start: typeof start === 'object' ? start : 'made' };
    }
    case 'ImportExpression': {
      const specifier = constantText(node.source);
      return startingAt(specifier === null ? 'computed-load' : { specifier });
    }
    case 'AwaitExpression':
      return back(node.argument);
    case 'TSAsExpression':
    case 'TSNonNullExpression':
      return back(node.expression);
    default:
      return startingAt(/Literal$|^(?:Object|Array)Expression$/.test(node.type) ? 'made' : 'handed');
  }
}

function variableTrail(variable: Identifier, { scopes, paths }: Indexed, back: (node: Node) => Trail): Trail {
  const { name } = variable;
  const at = paths.get(variable);
  const declaration = at && scopes.bindingOf(variable, at)?.declaration;
  if (!declaration) return startingAt('global', name);
  const { node, parent, key } = declaration;
  if (parent?.node.type === 'ImportDeclaration')
    return startingAt({ specifier: parent.node.source.value }, 'imported' in node ? calleeName(node.imported) : null);
  if (node.type === 'VariableDeclarator') {
    const loop = parent?.parent?.node;
    if (node.init && node.init.type !== 'NullLiteral')
      return node.id.type === 'Identifier' ? back(node.init) : takenFrom(back(node.init), name);
    if (loop?.type === 'ForOfStatement' && parent?.key === 'left') return takenFrom(back(loop.right), name);
  }
  // A callback gets its arguments from whatever it is given to.
  const isCallback = isFunction(node) && key === 'arguments' && parent?.node.type === 'CallExpression';
  return isCallback && 'callee' in parent.node ? takenFrom(back(parent.node.callee), name) : startingAt('handed', name);
}

function startingAt(start: Trail['start'], name: string | null = null): Trail {
  return { name, variables: [], start, isPackage: typeof start === 'object' && !isRelative(start.specifier) };
}

function takenFrom({ start, variables }: Trail, name: string | null): Trail {
  return { name, variables, start };
}
