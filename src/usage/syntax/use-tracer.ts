import type { Identifier, Node, ObjectPattern } from '@babel/types';
import type { MarkupName } from '../markup.ts';
import type { ExportUse, Position } from '../module-references.ts';
import type { Binding, Scopes } from './scopes.ts';
import { type Path, calleeName, keyName, positionOf } from './tree.ts';

/** What an expression holds: the names read from the module so far, and where the first of them, or the value, is written. */
interface Held {
  names: string[];
  at: Position;
}

const TRANSPARENT = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TypeCastExpression',
]);

/** The helpers that compilers put around a `require`. */
const INTEROP_HELPER = /^_*(?:interop_?[A-Za-z_]*|importDefault|importStar|toESM|toModule)(?:\$?\d+)?$/;

/**
 * Follows one loaded module to the places that use its exports. A name that is given the module, or an export straight
 * from the load, only passes it on: the uses are where that name is read.
 */
export class UseTracer {
  readonly uses: ExportUse[] = [];
  readonly #scopes: Scopes;
  readonly #markup: Map<string, MarkupName[]>;
  readonly #followed = new Set<Binding>();

  constructor(scopes: Scopes, markup: Map<string, MarkupName[]>) {
    this.#scopes = scopes;
    this.#markup = markup;
  }

  record({ names: [symbol = '*', ...memberPath], at }: Held, marks?: Pick<ExportUse, 'inMarkup'>): void {
    this.uses.push({ symbol, memberPath, ...at, ...marks });
  }

  /** From a `require` or an `import x = require()`. */
  fromLoad(path: Path): void {
    this.#follow(path, { names: [], at: positionOf(path.node) }, true);
  }

  /** From an `import()`, through `await` or `then`. */
  fromPromise(path: Path): void {
    const { parent } = path;
    if (parent?.node.type === 'AwaitExpression') return this.fromLoad(parent);
    const call = parent?.parent;
    if (call?.node.type !== 'CallExpression' || parent?.key !== 'callee' || calleeName(parent.node) !== 'then') return;
    const [callback] = call.node.arguments;
    const parameter = callback && 'params' in callback ? callback.params[0] : undefined;
    if (parameter) this.#assign(parameter, call, { names: [], at: positionOf(parameter) }, true);
  }

  /** From the identifier that an import statement declares. */
  fromName(identifier: Identifier, at: Path, names: string[]): void {
    const binding = this.#scopes.bindingOf(identifier, at);
    if (!binding || isExported(binding)) this.record({ names, at: positionOf(identifier) });
    if (!binding || this.#followed.has(binding)) return;
    this.#followed.add(binding);
    for (const reference of this.#scopes.referencesTo(binding))
      this.#follow(reference, { names, at: positionOf(reference.node) }, false);
    if (binding.scope.type !== 'Program') return;
    for (const { members, line, column } of this.#markup.get(binding.name) ?? [])
      this.record({ names: [...names, ...members], at: { line, column } }, { inMarkup: true });
  }

  #follow(path: Path, held: Held, isLoad: boolean): void {
    const { parent, key } = path;
    if (!parent) return;
    const { node } = parent;
    const isModule = held.names.length === 0;
    const member = memberRead(node, key);
    if (member) return this.#follow(parent, withMember(held, member.name, member.node), isLoad);
    if (TRANSPARENT.has(node.type) || (isModule && isInteropCall(node, key))) return this.#follow(parent, held, isLoad);
    // A module that is loaded only for its effects has no use.
    if (node.type === 'ExpressionStatement' && isLoad && isModule) return;
    const target = assignedPattern(node, key);
    if (target) this.#assign(target, parent, held, isLoad || isModule);
    else this.record(held);
  }

  #assign(target: Node, at: Path, held: Held, passesOn: boolean): void {
    if (target.type === 'AssignmentPattern') this.#assign(target.left, at, held, passesOn);
    else if (target.type === 'ObjectPattern') this.#destructure(target, at, held, passesOn);
    else if (target.type === 'Identifier' && passesOn) this.fromName(target, at, held.names);
    else this.record(held);
  }

  #destructure({ properties }: ObjectPattern, at: Path, held: Held, passesOn: boolean): void {
    for (const property of properties) {
      if (property.type === 'RestElement') {
        this.#assign(property.argument, at, held, passesOn);
        continue;
      }
      const name = keyName(property.key, property.computed);
      if (name === null) this.record(held);
      else this.#assign(property.value, at, { names: [...held.names, name], at: positionOf(property.key) }, passesOn);
    }
  }
}

function withMember({ names, at }: Held, name: string, node: Node): Held {
  return { names: [...names, name], at: names.length === 0 ? positionOf(node) : at };
}

/** The member that `parent` reads from its child at `key`, where the syntax names it. */
function memberRead(parent: Node, key: string): { name: string; node: Node } | null {
  const named = (node: Node, computed?: boolean): { name: string; node: Node } | null => {
    const name = keyName(node, computed);
    return name === null ? null : { name, node };
  };
  switch (parent.type) {
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return key === 'object' ? named(parent.property, parent.computed) : null;
    case 'JSXMemberExpression':
      return named(parent.property);
    case 'TSQualifiedName':
      return named(parent.right);
    case 'QualifiedTypeIdentifier':
      return named(parent.id);
    default:
      return null;
  }
}

function isInteropCall(node: Node, key: string): boolean {
  return node.type === 'CallExpression' && key === 'arguments' && INTEROP_HELPER.test(calleeName(node.callee) ?? '');
}

function assignedPattern(node: Node, key: string): Node | null {
  if (node.type === 'VariableDeclarator' && key === 'init') return node.id;
  if (node.type === 'TSImportEqualsDeclaration') return node.id;
  return node.type === 'AssignmentExpression' && key === 'right' ? node.left : null;
}

function isExported({ declaration: { node, parent } }: Binding): boolean {
  if (node.type === 'TSImportEqualsDeclaration') return node.isExport;
  return node.type === 'VariableDeclarator' && parent?.parent?.node.type === 'ExportNamedDeclaration';
}
