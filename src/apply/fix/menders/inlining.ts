import type { Node, Statement } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { type Path, calleeName, constantText, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf, ownerNamed } from '../evidence/definitions.ts';
import type { Versions } from '../evidence/destinations.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import type { Edit } from '../repair.schema.ts';
import { braced, isFree } from '../syntax/rename-taken.ts';
import { type Part, listed, rewriting, takesAnyExpression } from '../syntax/rewriting.ts';
import { type SourceFile, childOf, quotedIn, textOf } from '../syntax/source-file.ts';
import { type Use, callOf, importsAt, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

/** Thrown where the wrapper does more than the project could write in its place. */
class NotPublic extends Error {}

const GLOBALS = /^(?:undefined|Infinity|NaN|Object|Array|JSON|Math|Number|String|Boolean|Promise|Date)$/;

/** What the package's own wrapper did is written in the place of its call. The references to one import go together. */
export function inlineWrappers(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const draftFor = (use: Use): Draft | undefined => {
    const all = definitionsOf(spot, use, versions.before).flatMap((one) =>
      one.isType ? [] : (inlined(spot, use, one, versions) ?? []),
    );
    const [draft, rival] = uniqueBy(all, ({ splices }) => JSON.stringify(splices));
    return rival ? undefined : draft;
  };
  const imported = importsAt(file, sites, name);
  const drafts = imported.flatMap((use) => draftFor(use) ?? []);
  const whole = {
    lines: sites.map(({ line }) => line),
    splices: drafts.flatMap(({ splices = [] }) => splices),
    imports: drafts.flatMap(({ imports = [] }) => imports),
    evidence: drafts[0]?.evidence ?? [],
  };
  return [
    ...membersAt(file, sites, name).flatMap((use) => draftFor(use) ?? []),
    ...(drafts.length > 0 && drafts.length === imported.length ? [whole] : []),
  ];
}

function inlined(spot: Spot, use: Use, definition: Definition, versions: Versions): Draft | null {
  const wrapper = implementationOf(definition);
  const { node } = wrapper;
  const key =
    wrapper.key === 'value' && wrapper.parent && 'key' in wrapper.parent.node
      ? keyName(wrapper.parent.node.key as Node)
      : null;
  const isGetter = ('kind' in node && node.kind === 'get') || (key === 'get' && definition.name !== 'get');
  const call = isGetter ? null : callOf(use.path);
  const isWritten = use.path.key === 'left' || use.path.node.type.startsWith('Optional');
  if (!isFunction(node) || ('async' in node && node.async) || ('generator' in node && node.generator) || isWritten)
    return null;
  if (
    !isGetter &&
    (call?.node.type !== 'CallExpression' || call.node.arguments.some(({ type }) => type === 'SpreadElement'))
  )
    return null;
  const whole = call ?? use.path;
  const writer = new Writer(spot.file, use, definition, wrapper, call?.node.arguments ?? [], versions);
  try {
    const { parts, isLoose } = writer.body(whole.parent?.node.type === 'ExpressionStatement');
    const pieces = [...(use.receiver ? [use.receiver] : []), ...(call?.node.arguments ?? [])];
    const splices = rewriting(
      spot.file,
      whole.node,
      pieces,
      isLoose && !takesAnyExpression(whole) ? ['(', ...parts, ')'] : parts,
    );
    const evidence = [`the package's own code for ${definition.name} does just this`];
    return splices?.length ? { lines: linesAt(spot, use.word), splices, imports: writer.imports, evidence } : null;
  } catch (error) {
    if (error instanceof NotPublic) return null;
    throw error;
  }
}

/** Writes a wrapper's code as the project would, with the project's arguments and only the package's public names. */
class Writer {
  readonly imports: Edit['imports'] = [];
  readonly #file: SourceFile;
  readonly #use: Use;
  readonly #definition: Definition;
  readonly #wrapper: Path;
  readonly #given: Node[];
  readonly #versions: Versions;

  constructor(file: SourceFile, use: Use, definition: Definition, wrapper: Path, given: Node[], versions: Versions) {
    [this.#file, this.#use, this.#definition, this.#wrapper, this.#given, this.#versions] = [
      file,
      use,
      definition,
      wrapper,
      given,
      versions,
    ];
  }

  /** Its last value, after any values that it returns where they are there. `isLoose` where that needs parentheses. */
  body(isUnused: boolean): { parts: Part[]; isLoose: boolean } {
    const { body } = this.#wrapper.node as { body: Node };
    const at = childOf(this.#wrapper, body);
    const statements = body.type === 'BlockStatement' ? body.body.filter((one) => !this.#isAside(one)) : [];
    const last = statements.at(-1);
    const result =
      last?.type === 'ReturnStatement'
        ? last.argument
        : last?.type === 'ExpressionStatement' && isUnused
          ? last.expression
          : body;
    const values = [...statements.slice(0, -1).map((one) => this.#returnedIfPresent(one)), result ?? refuse()];
    const written = values
      .map((one) => this.#write(one, at))
      .filter((parts, index) => index === 0 || parts[0] !== 'undefined');
    // A bare variable of the package's, or a constant, is its state and no other way to say the same.
    if (written.length === 1 && !/^(?:Call|New|Member|Sequence)Expression$/.test(result?.type ?? '')) refuse();
    return {
      parts: written.flatMap((parts, index) => (index === 0 ? parts : [' ?? ', ...parts])),
      isLoose: written.length > 1,
    };
  }

  /** A warning, or a variable, which is written out where it is used. */
  #isAside(node: Node): boolean {
    if (node.type === 'ExpressionStatement') return this.#isAside(node.expression);
    if (node.type === 'BlockStatement') return node.body.every((one) => this.#isAside(one));
    if (node.type === 'IfStatement') return this.#isAside(node.consequent) && !node.alternate;
    if (node.type === 'LogicalExpression') return this.#isAside(node.right);
    const text = textOf(this.#definition.file, node);
    if (node.type === 'VariableDeclaration') return !/[\w$)\]]\(|\+\+|--|\bnew /.test(text.replace(/(['"]).*?\1/g, ''));
    return node.type === 'CallExpression' && /deprecat|^(?:\w+\.)?(?:emit)?warn/i.test(text);
  }

  /** `if (a != null) return a`, perhaps with a test that the key is its object's own. */
  #returnedIfPresent(statement: Statement): Node {
    const inner = statement.type === 'IfStatement' && !statement.alternate ? statement.consequent : refuse();
    const exit = inner.type === 'BlockStatement' && inner.body.length === 1 ? inner.body[0] : inner;
    const value = exit?.type === 'ReturnStatement' && exit.argument ? exit.argument : refuse();
    const { file } = this.#definition;
    const test = textOf(file, (statement as Statement & { test: Node }).test).replace(
      / && [\w$]+\.hasOwnProperty\([\w$]+\)$/,
      '',
    );
    return [`null != ${textOf(file, value)}`, `${textOf(file, value)} != null`].includes(test) ? value : refuse();
  }

  #write(node: Node, at: Path): Part[] {
    const text = constantText(node);
    if (text !== null) return [quotedIn(this.#file, text)];
    if (/^(?:Numeric|Boolean|Null|RegExp)Literal$|^UnaryExpression$/.test(node.type)) {
      const written = textOf(this.#definition.file, node);
      return [
        { '!0': 'true', '!1': 'false', 'void 0': 'undefined' }[written] ??
          (node.type !== 'UnaryExpression' || /^-[\d.]+$/.test(written) ? written : refuse()),
      ];
    }
    switch (node.type) {
      case 'ThisExpression':
        return [this.#use.receiver ?? refuse()];
      case 'Identifier':
        return this.#name(node, at);
      case 'SequenceExpression':
        return node.expressions.slice(0, -1).every((one) => one.type === 'NumericLiteral' || this.#isAside(one))
          ? this.#write(node.expressions.at(-1) ?? node, at)
          : refuse();
      case 'MemberExpression':
        return this.#member(node, at);
      case 'ArrayExpression':
        return [
          '[',
          ...listed(
            this.#list(
              node.elements.map((one) => one ?? refuse()),
              at,
            ),
          ),
          ']',
        ];
      case 'ObjectExpression': {
        const entries = node.properties.flatMap((one): Part[][] => {
          if (one.type === 'SpreadElement')
            return this.#write(one.argument, at)[0] === 'undefined' ? [] : [['...', ...this.#write(one.argument, at)]];
          const value = one.type === 'ObjectProperty' && !one.computed ? this.#write(one.value, at) : refuse();
          return value[0] === 'undefined' ? [] : [[`${textOf(this.#definition.file, one.key)}: `, ...value]];
        });
        const [open = '', close = ''] = braced(this.#file, '|').split('|');
        return entries.length === 0 ? ['{}'] : [open, ...listed(entries), close];
      }
      case 'CallExpression':
      case 'NewExpression': {
        const how =
          node.callee.type === 'MemberExpression' && node.arguments[0]?.type === 'ThisExpression'
            ? calleeName(node.callee)
            : null;
        const isLent = node.callee.type === 'MemberExpression' && (how === 'call' || how === 'apply');
        const callee = this.#write(
          isLent && node.callee.type === 'MemberExpression' ? node.callee.object : node.callee,
          at,
        );
        const own = node.arguments
          .slice(isLent ? 1 : 0)
          .map((argument) => (how === 'apply' ? ({ type: 'SpreadElement', argument } as Node) : argument));
        const list = this.#list(own, at);
        const { code } = this.#versions.after;
        const signatures = signaturesOf(
          code.on([this.#definition.owner ?? ''], String(callee.at(-1)).replace(/^\./, '')),
          code,
        );
        if (
          signatures.length > 0 &&
          !signatures.some(
            ({ parameters, isOpen }) => isOpen || parameters.length >= list.length || parameters.at(-1)?.isRest,
          )
        )
          refuse();
        return [node.type === 'NewExpression' ? 'new ' : '', ...callee, '(', ...listed(list), ')'].filter(Boolean);
      }
      default:
        return refuse();
    }
  }

  #list(items: Node[], at: Path): Part[][] {
    const { params } = this.#wrapper.node as { params: Node[] };
    const written = items.flatMap((item): Part[][] => {
      if (item.type !== 'SpreadElement') return [this.#write(item, at)];
      const name = keyName(item.argument);
      const from =
        name === 'arguments'
          ? 0
          : params.findIndex((one) => one.type === 'RestElement' && keyName(one.argument) === name);
      return from < 0 ? [['...', ...this.#write(item.argument, at)]] : this.#given.slice(from).map((one) => [one]);
    });
    return written.slice(0, written.findLastIndex(([first]) => first !== 'undefined') + 1);
  }

  #member({ object, property, computed }: Node & { type: 'MemberExpression' }, at: Path): Part[] {
    const { file, owner } = this.#definition;
    const [key, more] = computed ? this.#write(property, at) : [];
    const name = computed ? (typeof key === 'object' && !more ? constantText(key) : null) : keyName(property);
    if (name === null || (name.startsWith('_') && !computed) || (computed && name in Object.prototype)) return refuse();
    const source = implementationOf({ file, value: { node: object, parent: at, key: 'object' } }).node;
    const isModule = source.type === 'CallExpression' && keyName(source.callee) === 'require';
    if (isModule || (object.type !== 'ThisExpression' && ownerNamed(object) === owner)) return this.#exported(name);
    // A part that keeps its whole under the name that the project calls that by.
    const { receiver } = this.#use;
    if (
      object.type === 'ThisExpression' &&
      receiver?.type === 'MemberExpression' &&
      calleeName(receiver.object) === name
    )
      return [receiver.object];
    if (object.type === 'ThisExpression' && name === this.#definition.name) refuse();
    const isGuarded =
      source.type === 'LogicalExpression' && source.operator !== '&&' && textOf(file, source.right) === '{}';
    const base = this.#write(isGuarded ? source.left : object, at);
    const [first] = base;
    const isTight =
      typeof first === 'string' ||
      /^(?:Identifier|(?:Member|Call|This|Array)Expression|StringLiteral)$/.test(first?.type ?? '');
    const access = /^[a-z_$][\w$]*$/i.test(name)
      ? `${isGuarded ? '?' : ''}.${name}`
      : `${isGuarded ? '?.' : ''}[${quotedIn(this.#file, name)}]`;
    return first === 'undefined' ? refuse() : [...(isTight ? base : ['(', ...base, ')']), access];
  }

  #name(node: Node & { type: 'Identifier' }, at: Path): Part[] {
    const { file } = this.#definition;
    // Statements of the body see its variables.
    const inside = { node, parent: at, key: 'body' };
    const binding = file.scopes.bindingOf(node, inside);
    if (!binding) return GLOBALS.test(node.name) ? [node.name] : refuse();
    const { params } = this.#wrapper.node as { params: Node[] };
    const index = params.findIndex((one) => keyName(one.type === 'AssignmentPattern' ? one.left : one) === node.name);
    const parameter = binding.scope === this.#wrapper.node ? params[index] : undefined;
    if (parameter)
      return this.#given[index]
        ? [this.#given[index]]
        : parameter.type === 'AssignmentPattern'
          ? this.#write(parameter.right, at)
          : ['undefined'];
    const { node: declared } = binding.declaration;
    if (binding.scope === at.node)
      return declared.type === 'VariableDeclarator' && declared.id.type === 'Identifier' && declared.init
        ? this.#write(declared.init, at)
        : refuse();
    const meant = implementationOf({ file, value: inside }).node;
    const sibling = this.#versions.before.code
      .siblingsOf(this.#definition)
      .filter((one) => implementationOf(one).node === meant && one.name !== this.#definition.name);
    const name = sibling.find((one) => one.name === node.name)?.name ?? sibling[0]?.name;
    if (name !== undefined) return this.#exported(name, true);
    return meant.type === 'ImportSpecifier' ? this.#exported(keyName(meant.imported) ?? '') : refuse();
  }

  #exported(name: string, isSibling: boolean = false): Part[] {
    const { receiver, origin } = this.#use;
    const { before, after, name: packageName } = this.#versions;
    const specifier = origin?.load.specifier.startsWith(packageName) ? origin.load.specifier : packageName;
    const subpath = `.${specifier.slice(packageName.length)}`;
    const isMember = isSibling || before.code.siblingsOf(this.#definition).some((one) => one.name === name);
    const isExport = [before, after].every((side) => side.entry(subpath)?.names.has(name));
    if (name === this.#definition.name) refuse();
    if (receiver && (isMember || (isExport && this.#definition.owner === 'exports'))) return [receiver, `.${name}`];
    const isImported = origin?.load.taken.some(
      ({ name: taken, local }) => taken === name && local && keyName(local) === name,
    );
    if (!isExport || !(isImported || isFree(this.#file.text, name))) refuse();
    this.imports.push({ specifier, name, isType: false });
    return [name];
  }
}

function refuse(): never {
  throw new NotPublic();
}
