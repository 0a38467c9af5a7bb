import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { type Indexed, indexed } from '../../usage/syntax/scopes.ts';
import { type Path, calleeName } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { findCell, get, ownKeys } from '../symbolic/properties.ts';
import { Shape, type Value, typeOf } from '../symbolic/values.ts';
import { type Executions, siteOf } from './executions.ts';
import { namespaceSymptom } from './namespaces.ts';

const INTEROP = /interop|^_*(?:import(?:Default|Star)|toESM)|^(?:get|unwrap)Default/i;

/**
 * Finds where the project uses a required module as a value, and that module has become an object of exports. The value
 * may only be tested, spread, stored or passed on, so nothing need throw. Calls, and an object's members, are judged
 * elsewhere.
 */
export function moduleValueChanges(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  const files = new Map<Node, Indexed>();
  return [...after.observer.loads.values()].flatMap((now): Symptom | [] => {
    const was = before.observer.loads.get(now.node);
    const exports = now.value;
    if (!was?.worked || !now.worked || !holdsExports(after, exports) || holdsExports(before, was.value)) return [];
    const names = ownKeys(after, exports).items;
    const old = was.value instanceof Shape ? was.value : undefined;
    const isData = old ? old.kind === 'array' : /^(?:string|number|boolean)$/.test(typeOf(was.value) ?? '');
    const isBehindDefault = names.includes('default');
    // An object whose members are now exported by name serves as it did, and what is unknown may have been one.
    const isLost =
      isData ||
      (isBehindDefault &&
        (old
          ? old.kind !== 'object' || ownKeys(before, old).items.some((key) => !names.includes(key))
          : names.length === 1));
    if (!isLost || findCell(after, exports, 'module.exports')) return [];

    const file = remembered(files, now.source.program, () => indexed(now.source.program));
    const uses = usesOf(now.node, file).filter(
      (use) => takesWhole(use, old !== undefined) || (isData && lacks(names, use)),
    );
    if (uses.length === 0) return [];
    const sites = uses.map(({ node }) => siteOf(runs, { node, source: now.source }));
    const level = uses.some(({ key, parent }) => key === 'object' && parent?.key === 'callee')
      ? 'breaking'
      : 'possible';
    if (isBehindDefault) return { ...namespaceSymptom(runs, now, exports, sites), level };
    return {
      target: now.target,
      level,
      basis: 'code',
      change: { kind: 'module-format', name: now.name, now: 'named-only' },
      proof: `Loading ${now.name} gives the value itself today. With the new version it gives an object of named exports.`,
      sites,
    };
  });
}

/** An ES module, or one that was compiled from that. */
function holdsExports(m: Machine, value: Value): value is Shape {
  return (
    value instanceof Shape &&
    (value.kind === 'namespace' || (value.kind === 'object' && get(m, value, '__esModule') === true))
  );
}

/** The `require` call, or the references to its variable. None where the code is ready for a default export. */
function usesOf(specifier: Node, { scopes, paths }: Indexed): Path[] {
  const call = paths.get(specifier)?.parent;
  if (call?.node.type !== 'CallExpression' || !call.parent) return [];
  const holder = call.parent.node;
  const name = holder.type === 'VariableDeclarator' ? holder.id : holder.type === 'AssignmentExpression' && holder.left;
  const binding = name && name.type === 'Identifier' ? scopes.bindingOf(name, call.parent) : undefined;
  const uses = binding ? scopes.referencesTo(binding).filter(({ node }) => node !== name) : [call];
  const unwraps = ({ key, parent }: Path): boolean =>
    parent?.node.type === 'CallExpression'
      ? key === 'arguments' && INTEROP.test(calleeName(parent.node.callee) ?? '')
      : key === 'object' && /^(?:default|__esModule)$/.test((parent && calleeName(parent.node)) ?? '');
  return uses.some(unwraps) ? [] : uses.filter(({ parent }) => parent?.node.type !== 'ExpressionStatement');
}

/** A test can't tell one object from another. */
function takesWhole({ key, parent }: Path, wasObject: boolean): boolean {
  const around = parent?.node;
  if (/^(?:object|callee|tag)$/.test(key)) return false;
  if (around?.type === 'VariableDeclarator' && around.id.type === 'ObjectPattern') return false;
  if (around?.type === 'AssignmentExpression' && key === 'left') return false;
  const isTested =
    key === 'test' ||
    (around?.type === 'UnaryExpression' && around.operator === '!') ||
    (around?.type === 'LogicalExpression' && around.operator === '&&' && key === 'left');
  return !(isTested && wasObject);
}

function lacks(names: string[], { key, parent }: Path): boolean {
  return key === 'object' && parent !== null && !names.includes(calleeName(parent.node) ?? '');
}
