import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { type Indexed, indexed } from '../../usage/syntax/scopes.ts';
import { type Path, calleeName, constantText, keyName } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { has, ownKeys } from '../symbolic/properties.ts';
import { memberOf } from '../symbolic/observe/attempt.ts';
import type { Source } from '../symbolic/scope.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import { type Executions, siteOf } from './executions.ts';
import type { PackageSources } from './sources.ts';

/**
 * Finds the lost members of a module that the project gives away under a name, as to a container of dependencies. Where
 * it comes out again can't be followed, so this looks for that name before such a member.
 */
export function lostWhereGivenAway(runs: Executions, sources: PackageSources): Symptom[] {
  const { workspace, machines } = runs;
  const { before, after } = machines;
  const files = new Map<Source, Indexed>();
  const indexOf = (source: Source): Indexed => remembered(files, source, () => indexed(source.program));
  return [...after.observer.loads.values()].flatMap((now) => {
    const { target } = now;
    const was = before.observer.loads.get(now.node);
    if (!was?.worked || !now.worked || !runs.crossesMajor(target)) return [];
    const names = wholeUsesOf(now.node, indexOf(now.source)).flatMap((use) => nameGivenAt(use) ?? []);
    const lost = names.length > 0 ? membersOf(before, was.value).filter((name) => lacks(after, now.value, name)) : [];
    const mayUse = (text: string): boolean => [names, lost].every((some) => some.some((name) => text.includes(name)));
    const users =
      lost.length > 0 ? workspace.job.files.filter((path) => mayUse(workspace.mounts.before.read(path) ?? '')) : [];
    return users
      .flatMap((path) => sources.ofProject(path) ?? [])
      .flatMap((source) =>
        [...indexOf(source).paths.values()].flatMap((path): Symptom[] => {
          const { node, key } = path;
          if ((node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') || key === 'left')
            return [];
          const name = keyName(node.property, node.computed) ?? '';
          if (!lost.includes(name) || !names.includes(nameTakenAt(node.object, path, indexOf(source)) ?? '')) return [];
          if ((after.observer.members.get(node.property)?.fault ?? 'untraced') !== 'untraced') return [];
          const proof = `${siteOf(runs, now).file} passes ${now.name} on under this name, and the new version has no ${name}.`;
          const change = { kind: 'member-removed', name, owner: null, path: name } as const;
          const sites = [siteOf(runs, { node: node.property, source })];
          return [{ target, level: 'possible', basis: 'names', change, proof, sites }];
        }),
      );
  });
}

/** As in `holder.name`, `inject('name')`, and `name` where that is a global or a parameter. */
function nameTakenAt(node: Node, at: Path, { scopes }: Indexed): string | null {
  if (node.type === 'CallExpression') return constantText(node.arguments[0]);
  const declaration = node.type === 'Identifier' ? scopes.bindingOf(node, at)?.declaration.node : undefined;
  const isOwn =
    declaration?.type === 'VariableDeclarator'
      ? declaration.id.type === 'Identifier'
      : declaration?.type.startsWith('Import');
  return isOwn ? null : calleeName(node);
}

/** A module's value may be its default export. */
function valuesOf(m: Machine, module: Value): Value[] {
  const main = module instanceof Shape ? memberOf(m, module, 'default') : undefined;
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
  if (around?.type === 'AssignmentExpression' && key === 'right')
    return calleeName(around.left) === 'exports' ? null : calleeName(around.left);
  if (around?.type === 'ObjectProperty' && key === 'value') {
    const name = keyName(around.key, around.computed);
    return (name === 'value' && parent?.parent && nameGivenAt(parent.parent)) || name;
  }
  const given: Node[] = around?.type === 'CallExpression' ? around.arguments : [];
  return constantText(given[given.indexOf(node) - 1]);
}
