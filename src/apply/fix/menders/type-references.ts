import type { Node } from '@babel/types';
import { sortedUnique } from '../../../host/collections.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import type { Definition } from '../evidence/definitions.ts';
import { canImport } from '../syntax/imports.ts';
import { childOf, replacing, textOf, touches } from '../syntax/source-file.ts';
import { importsAt, membersAt, useOf } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

// How the project names the package's types. None of these edits changes code that runs.

/** The compiler's errors for a type or a call with too many type arguments. */
const TOO_MANY = [2314, 2315, 2558, 2707];

/** Removes the type arguments whose parameters are gone. The others keep the parameter of their name. */
export function dropTypeArguments(spot: Spot): Draft[] {
  const { file, change, sites, versions } = spot;
  if (!versions || change.kind !== 'type-changed' || !TOO_MANY.includes(change.code)) return [];
  const lines = sites.map(({ line }) => line);
  return file.paths.flatMap(({ node, parent }) => {
    if (node.type !== 'TSTypeParameterInstantiation' || !parent || !touches(node, lines)) return [];
    const target = namedBy(parent.node);
    const use = target && useOf(file, childOf(parent, target));
    if (!use || (use.origin ? packageNameOf(use.origin.load.specifier) !== versions.name : !use.receiver)) return [];
    const [was = [], now = []] = [versions.before, versions.after].map((side) =>
      definitionsOf(spot, use, side)
        .filter((one) => one.isType && /Declar|Signature/.test(one.value.node.type))
        .map(typeParametersOf),
    );
    const old = was.find((names) => names.length >= node.params.length);
    const kept = now.find((names) => names.length < node.params.length && names.every((one) => old?.includes(one)));
    if (!old || !kept) return [];
    const given = kept.flatMap((name) => node.params[old.indexOf(name)] ?? []);
    if (given.length < kept.length || /\/[/*]/.test(textOf(file, node))) return [];
    const splices = [
      replacing(node, given.length === 0 ? '' : `<${given.map((one) => textOf(file, one)).join(', ')}>`),
    ];
    const gone = old.filter((name) => !kept.includes(name)).join(' and ');
    const evidence = [`${keyName(use.word)} no longer takes the type ${gone}, and a type changes nothing that runs`];
    return { lines: linesAt(spot, parent.node), splices, evidence };
  });
}

function namedBy(node: Node): Node | null {
  if (node.type === 'TSTypeReference') return node.typeName;
  if (node.type === 'TSExpressionWithTypeArguments') return node.expression;
  return node.type === 'CallExpression' || node.type === 'NewExpression' ? node.callee : null;
}

function typeParametersOf({ value: { node } }: Definition): string[] {
  const declaration: Node | null | undefined = 'typeParameters' in node ? node.typeParameters : null;
  return declaration?.type === 'TSTypeParameterDeclaration' ? declaration.params.map(({ name }) => name) : [];
}

/** A type that has moved into a namespace of the same module. */
export function qualifyTypes(spot: Spot): Draft[] {
  const { file, name, sites, versions } = spot;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const specifier = uses[0]?.origin?.load.specifier ?? '';
  if (!versions || packageNameOf(specifier) !== versions.name) return [];
  if (!uses.every(({ path }) => /^TS(?:TypeReference|ExpressionWith)/.test(path.parent?.node.type ?? ''))) return [];
  const files = versions.after.namespacesWith(`.${specifier.slice(versions.name.length)}`, name);
  const [space, rival] =
    files.length > 0
      ? files
      : sortedUnique(versions.after.code.typesNamed(name, '').map(({ owner }) => owner ?? 'exports'));
  if (space === undefined || space === 'exports' || rival !== undefined) return [];
  const isImported = uses.some(({ receiver }) => !receiver);
  if (isImported && !canImport(file, specifier, space)) return [];
  return [
    {
      lines: sites.map(({ line }) => line),
      splices: uses.map(({ word }) => replacing(word, `${space}.${name}`)),
      imports: isImported ? [{ specifier, name: space, isType: true }] : [],
      evidence: [`${name} is now declared in the namespace ${space}, and a type changes nothing that runs`],
    },
  ];
}
