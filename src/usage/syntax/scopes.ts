import type { Identifier, Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { ANY, NAMESPACE, TYPE, VALUE, meaningOf } from './meaning.ts';
import { type Path, closest, isFunction, walk } from './tree.ts';

export interface Binding {
  name: string;
  meaning: number;
  /** The node that opens the scope. */
  scope: Node;
  /** The declarator, import specifier, function or the like that declares it. */
  declaration: Path;
}

const BLOCKS = new Set([
  'Program',
  'BlockStatement',
  'StaticBlock',
  'SwitchStatement',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'TSModuleBlock',
]);

const TYPE_DECLARATIONS: Partial<Record<Node['type'], number>> = {
  TSInterfaceDeclaration: TYPE,
  TSTypeAliasDeclaration: TYPE,
  TSEnumDeclaration: ANY,
  TSModuleDeclaration: VALUE | NAMESPACE,
  TSImportEqualsDeclaration: ANY,
  TypeAlias: TYPE,
  OpaqueType: TYPE,
  InterfaceDeclaration: TYPE,
};

/** A script's scopes, and the way to each of its nodes. */
export interface Indexed {
  scopes: Scopes;
  paths: Map<Node, Path>;
}

export function indexed(program: Node): Indexed {
  const scopes = new Scopes();
  const paths = new Map<Node, Path>();
  walk(program, (path) => {
    scopes.add(path);
    paths.set(path.node, path);
  });
  return { scopes, paths };
}

/** Which declaration each name in one script refers to. Names are resolved after the whole walk, so they hoist. */
export class Scopes {
  readonly #bindings = new Map<Node, Map<string, Binding>>();
  readonly #declared = new Map<Node, Binding>();
  readonly #mentions = new Map<string, Path[]>();
  readonly #references = new Map<string, Map<Binding | undefined, Path[]>>();

  /** Takes each node of the walk. */
  add(path: Path): void {
    const { node } = path;
    if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') this.#addDeclarations(path);
    else if (!this.#declared.has(node)) remembered(this.#mentions, node.name, () => []).push(path);
  }

  /** The binding that the identifier declares, or else the value that its name has at `at`. */
  bindingOf(identifier: Identifier, at: Path): Binding | undefined {
    return this.#declared.get(identifier) ?? this.#lookUp(identifier.name, VALUE, at);
  }

  referencesTo(binding: Binding): Path[] {
    return remembered(this.#references, binding.name, () => this.#resolveAll(binding.name)).get(binding) ?? [];
  }

  /** The names that the script reads as values, and declares nowhere around that place. */
  get freeNames(): string[] {
    const isFree = (name: string, path: Path): boolean =>
      meaningOf(path, name) === VALUE && !this.#lookUp(name, VALUE, path);
    return [...this.#mentions].flatMap(([name, paths]) => (paths.some((path) => isFree(name, path)) ? name : []));
  }

  #resolveAll(name: string): Map<Binding | undefined, Path[]> {
    const resolved = new Map<Binding | undefined, Path[]>();
    for (const path of this.#mentions.get(name) ?? []) {
      const meaning = meaningOf(path, name);
      if (meaning) remembered(resolved, this.#lookUp(name, meaning, path), () => []).push(path);
    }
    return resolved;
  }

  #lookUp(name: string, meaning: number, from: Path): Binding | undefined {
    for (let path = from; path.parent; path = path.parent) {
      if (isOutsideParentScope(path)) continue;
      const binding = this.#bindings.get(path.parent.node)?.get(name);
      if (binding && binding.meaning & meaning) return binding;
    }
    return undefined;
  }

  #addDeclarations(path: Path): void {
    const { node, parent } = path;
    const declare = (pattern: Node | null | undefined, meaning: number, scope: Path | null): void => {
      for (const identifier of identifiersIn(pattern))
        if (scope) this.#declared.set(identifier, this.#bind(identifier.name, meaning, scope.node, path));
    };
    const parameters = 'params' in node ? node.params : 'parameters' in node ? node.parameters : [];
    for (const parameter of parameters) declare(parameter, VALUE, path);

    switch (node.type) {
      case 'VariableDeclarator': {
        const isVar = parent?.node.type === 'VariableDeclaration' && parent.node.kind === 'var';
        return declare(node.id, VALUE, isVar ? closest(parent, holdsVars) : blockAround(path));
      }
      case 'ImportSpecifier':
      case 'ImportDefaultSpecifier':
      case 'ImportNamespaceSpecifier':
        return declare(node.local, ANY, blockAround(path));
      case 'FunctionDeclaration':
      case 'TSDeclareFunction':
        return declare(node.id, VALUE, blockAround(path));
      case 'ClassDeclaration':
        return declare(node.id, VALUE | TYPE, blockAround(path));
      case 'FunctionExpression':
        return declare(node.id, VALUE, path);
      case 'ClassExpression':
        return declare(node.id, VALUE | TYPE, path);
      case 'CatchClause':
        return declare(node.param, VALUE, path);
      case 'TSEnumMember':
        return declare(node.id, VALUE, parent);
      case 'TSTypeParameter':
      case 'TypeParameter':
        return void this.#bind(node.name, TYPE, typeParameterOwner(path).node, path);
      default: {
        const meaning = TYPE_DECLARATIONS[node.type];
        if (meaning && 'id' in node) declare(node.id, meaning, blockAround(path));
      }
    }
  }

  #bind(name: string, meaning: number, scope: Node, declaration: Path): Binding {
    const names = remembered(this.#bindings, scope, () => new Map<string, Binding>());
    const binding = remembered(names, name, () => ({ name, meaning, scope, declaration }));
    binding.meaning |= meaning;
    return binding;
  }
}

function blockAround({ parent }: Path): Path | null {
  return closest(parent, ({ node }) => BLOCKS.has(node.type));
}

function holdsVars({ node, parent }: Path): boolean {
  if (node.type === 'BlockStatement') return parent !== null && isFunction(parent.node);
  return node.type === 'Program' || node.type === 'StaticBlock' || node.type === 'TSModuleBlock';
}

/** A method's key and decorators don't see its parameters, nor a switch's subject the names of its cases. */
function isOutsideParentScope({ key }: Path): boolean {
  return key === 'key' || key === 'decorators' || key === 'discriminant' || key === 'checkType' || key === 'falseType';
}

function typeParameterOwner(path: Path): Path {
  const { parent } = path;
  if (parent?.node.type === 'TSMappedType') return parent;
  const holder = parent?.node.type === 'TSInferType' ? closest(parent, ({ key }) => key === 'extendsType') : parent;
  return holder?.parent ?? path;
}

function identifiersIn(pattern: Node | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) => identifiersIn('value' in property ? property.value : property));
    case 'ArrayPattern':
      return pattern.elements.flatMap(identifiersIn);
    case 'AssignmentPattern':
      return identifiersIn(pattern.left);
    case 'RestElement':
      return identifiersIn(pattern.argument);
    case 'TSParameterProperty':
      return identifiersIn(pattern.parameter);
    default:
      return [];
  }
}
