import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { type Indexed, indexed } from '../../usage/syntax/scopes.ts';
import { type Path, calleeName, constantText, keyName } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { get, has, ownKeys } from '../symbolic/properties.ts';
import { attempt } from '../symbolic/observe/attempt.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import type { Executions } from './executions.ts';

/**
 * Finds the lost members of a module that the project gives away under a name, as to a container of dependencies. Where
 * it comes out again can't be followed, so this looks for that name before such a member.
 */
export function lostWhereGivenAway({ workspace, machines, crossesMajor }: Executions): Symptom[] {
  const { before, after } = machines;
  const files = new Map<Node, Indexed>();
  return [...after.observer.loads.values()].flatMap((now) => {
    const { node, source, target } = now;
    const was = before.observer.loads.get(node);
    if (!was?.worked || !now.worked || !crossesMajor(target)) return [];
    const names = wholeUsesOf(
      node,
      remembered(files, source.program, () => indexed(source.program)),
    ).flatMap((use) => nameGivenAt(use) ?? []);
    const lost = names.length > 0 ? membersOf(before, was.value).filter((name) => lacks(after, now.value, name)) : [];
    if (lost.length === 0) return [];
    const member = new RegExp(
      `(?<![\\w$])(?:${names.map(literalPattern).join('|')})(?:['"]\\))?\\??\\.([\\w$]+)`,
      'dg',
    );
    const traced = [...after.observer.members.values()].filter(({ fault }) => fault !== 'untraced');
    const isTraced = (path: string, end: number): boolean =>
      traced.some((one) => one.source.path === path && one.node.end === end);
    return workspace.job.files.flatMap((path) =>
      [...(workspace.mounts.before.read(path) ?? '').matchAll(member)].flatMap(
        ({ 1: name = '', indices }): Symptom[] => {
          const [start = 0, end = 0] = indices?.[1] ?? [];
          if (!lost.includes(name) || isTraced(path, end)) return [];
          return [
            {
              target,
              level: 'possible',
              basis: 'names',
              change: { kind: 'member-removed', name, owner: null, path: name },
              proof: `${workspace.siteAt(source.path, 0).file} passes ${now.name} on under this name, and the new version has no ${name}.`,
              sites: [workspace.siteAt(path, start, end)],
            },
          ];
        },
      ),
    );
  });
}

/** A module's value may be its default export. */
function valuesOf(m: Machine, module: Value): Value[] {
  const main = module instanceof Shape ? attempt(m, () => get(m, module, 'default')).result : undefined;
  return main instanceof Shape ? [module, main] : [module];
}

function membersOf(m: Machine, module: Value): string[] {
  return valuesOf(m, module).flatMap((value) => (value instanceof Shape ? ownKeys(m, value).items : []));
}

function lacks(m: Machine, module: Value, name: string): boolean {
  return valuesOf(m, module).every((value) => has(m, value, name, false) === false);
}

/** The `require` call, or the references to the name that holds the whole module. */
function wholeUsesOf(specifier: Node, { scopes, paths }: Indexed): Path[] {
  const load = paths.get(specifier)?.parent;
  if (!load?.parent) return [];
  const { node } = load;
  const holder = load.parent.node;
  const locals =
    node.type === 'ImportDeclaration'
      ? node.specifiers.flatMap(({ type, local }) => (type === 'ImportSpecifier' ? [] : local))
      : holder.type === 'VariableDeclarator' && holder.id.type === 'Identifier'
        ? [holder.id]
        : undefined;
  const bindings = locals?.flatMap((local) => scopes.bindingOf(local, load) ?? []);
  return bindings?.flatMap((binding) => scopes.referencesTo(binding)) ?? [load];
}

/** As in `{ name: kit }`, `holder.name = kit` and `provide('name', kit)`. */
function nameGivenAt({ node, key, parent }: Path): string | null {
  const around = parent?.node;
  if (around?.type === 'AssignmentExpression' && key === 'right') return calleeName(around.left);
  if (around?.type === 'ObjectProperty' && key === 'value') {
    const name = keyName(around.key, around.computed);
    return (name === 'value' && parent?.parent && nameGivenAt(parent.parent)) || name;
  }
  const given: Node[] = around?.type === 'CallExpression' ? around.arguments : [];
  return constantText(given[given.indexOf(node) - 1]);
}
