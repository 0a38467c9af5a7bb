import type { Node, Statement } from '@babel/types';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { type Path, calleeName, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf, ownerNamed } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { type Signature, areRearranged, declared, signaturesOf } from '../evidence/signatures.ts';
import { isAside } from '../evidence/wrappers.ts';
import type { Edit } from '../repair.schema.ts';
import { bracesOf, isFree } from '../syntax/rename-taken.ts';
import { type Part, isInert, isTight, listed } from '../syntax/rewriting.ts';
import { type SourceFile, childOf, endOf, nodesIn, quotedIn, startOf, textOf } from '../syntax/source-file.ts';
import { type NameUse, isWritten } from '../syntax/uses.ts';

/** Thrown where the wrapper does more than the project could write in its place. */
export class NotPublic extends Error {}

const GLOBALS = /^(?:undefined|Infinity|NaN|Object|Array|JSON|Math|Number|String|Boolean|Promise|Date)$/;

/** Writes a wrapper's code as the project would, with the project's arguments and only the package's public names. */
export class Writer {
  readonly imports: Edit['imports'] = [];
  /** The number of the look-up by a given key whose object is typed as having any key, since its own type may list some. */
  widened: number | undefined;
  #lookUps = 0;
  /** Spreading `undefined` is the same as spreading an empty object. */
  #isSpreading = false;
  readonly #file: SourceFile;
  readonly #use: NameUse;
  readonly #definition: Definition;
  readonly #wrapper: Path;
  readonly #given: Part[];
  readonly #versions: BothVersions;
  readonly #loose = new WeakSet<Part[]>();
  /** Code that uses none of the package's names is an implementation rather than a wrapper, and is not inlined. */
  #usesPackage = false;
  #callsPackage = false;
  #givesPromise = false;

  constructor(
    file: SourceFile,
    use: NameUse,
    definition: Definition,
    wrapper: Path,
    given: Part[],
    versions: BothVersions,
  ) {
    [this.#file, this.#use, this.#definition, this.#wrapper, this.#given, this.#versions] = [
      file,
      use,
      definition,
      wrapper,
      given,
      versions,
    ];
  }

  /**
   * The wrapper's body as one expression, including early returns of values that are present. `around` is the type of
   * the parent node.
   */
  body(around: Node['type'] | undefined): Part[] {
    const { body, async: isAsync } = this.#wrapper.node as { body: Node; async?: boolean };
    const at = childOf(this.#wrapper, body);
    const statements = body.type === 'BlockStatement' ? withResultInPlace(this.#reached(body)) : [];
    const last = statements.at(-1);
    const isUnused = last?.type === 'ExpressionStatement' && around === 'ExpressionStatement';
    const result = (last?.type === 'ReturnStatement' ? last.argument : isUnused ? last.expression : body) ?? refuse();
    const values = [
      ...statements.slice(0, -1).map((one) => this.#returnedIfPresent(one)),
      result.type === 'AwaitExpression' ? result.argument : result,
    ];
    const written = values
      .map((one) => this.#write(one, at))
      .filter((parts, index) => index === 0 || parts[0] !== 'undefined');
    if (!this.#usesPackage || (isAsync && !this.#givesPromise && around !== 'AwaitExpression')) refuse();
    // An async wrapper turns a failed read into a rejection.
    const isRead = ({ node, key }: Path): boolean =>
      node.type === 'MemberExpression' && key !== 'callee' && key !== 'object' && node.object.type !== 'ThisExpression';
    if (isAsync && around !== 'AwaitExpression' && nodesIn(this.#definition.file, result).some(isRead)) refuse();
    // Fields can change their meaning, so code that reads them is only inlined if the wrapper was deprecated.
    const { file, value, owner, name } = this.#definition;
    const isDeprecated =
      /deprecat/i.test(file.text.slice(Math.max(0, startOf(value.node) - 200), endOf(value.node))) ||
      this.#versions.before.code.on([owner ?? ''], name).some(({ comment }) => comment.includes('@deprecated'));
    const isAlias = result.type === 'MemberExpression' && result.object.type !== 'MemberExpression';
    if (!this.#callsPackage && !isDeprecated && !isAlias) refuse();
    const [only, more] = written;
    if (only && !more) return result.type === 'Identifier' ? refuse() : only;
    return this.#chosen(
      written,
      written.flatMap((parts, index) => [...(index === 0 ? [] : [' ?? ']), ...this.tight(parts)]),
    );
  }

  /** In parentheses, where an operator next to it would take only a part of it. */
  tight(parts: Part[]): Part[] {
    const [first, more] = parts;
    const isLoose = this.#loose.has(parts) || (typeof first === 'object' && more === undefined && !isTight(first));
    return isLoose ? ['(', ...parts, ')'] : parts;
  }

  #loosely(parts: Part[]): Part[] {
    this.#loose.add(parts);
    return parts;
  }

  /** Only the first of these is sure to run, so the others may hold no code of the project's that has an effect. */
  #chosen(choices: Part[][], parts: Part[]): Part[] {
    const isSafe = choices.slice(1).every((one) => one.every((part) => typeof part === 'string' || isInert(part)));
    return isSafe ? this.#loosely(parts) : refuse();
  }

  /** The statements that matter to this call. A test of a parameter that it leaves out is decided. */
  #reached(statement: Statement): Statement[] {
    if (statement.type === 'BlockStatement') return statement.body.flatMap((one) => this.#reached(one));
    if (statement.type === 'IfStatement' && this.#asksForAbsent(statement.test))
      return statement.alternate ? this.#reached(statement.alternate) : [];
    return this.#isAside(statement) ? [] : [statement];
  }

  #asksForAbsent(test: Node): boolean {
    const { file } = this.#definition;
    const asked = /^(?:([\w$]+)|typeof ([\w$]+) ?===? ?['"]function['"]|isFunction\(([\w$]+)\))$/.exec(
      textOf(file, test),
    );
    const name = asked?.slice(1).find(Boolean) ?? '';
    const index = this.#indexOf(name);
    const { params } = this.#wrapper.node as { params: Node[] };
    const isAssigned = nodesIn(file, this.#wrapper.node).some((path) => keyName(path.node) === name && isWritten(path));
    return index >= this.#given.length && params[index]?.type === 'Identifier' && !isAssigned;
  }

  #isAside(node: Node): boolean {
    if (node.type === 'ExpressionStatement' && node.expression.type === 'SequenceExpression')
      return node.expression.expressions.every((one) => this.#isAside(one));
    return isAside(this.#definition.file, node) || this.#isForPlainValue(node);
  }

  /** Code that only runs for a plain value, where the call writes out an object. */
  #isForPlainValue(node: Node): boolean {
    if (node.type === 'ExpressionStatement') return this.#isForPlainValue(node.expression);
    const isAnd = node.type === 'LogicalExpression' && node.operator === '&&';
    const test = isAnd ? node.left : node.type === 'IfStatement' && !node.alternate ? node.test : null;
    const text = test ? textOf(this.#definition.file, test) : '';
    const name = /^typeof ([\w$]+) ?===? ?['"](?:string|number|boolean)['"]$/.exec(text)?.[1];
    const given = name === undefined ? undefined : this.#given[this.#indexOf(name)];
    return typeof given === 'object' && given.type === 'ObjectExpression';
  }

  #indexOf(parameter: string): number {
    const { params } = this.#wrapper.node as { params: Node[] };
    return params.findIndex((one) => keyName(one.type === 'AssignmentPattern' ? one.left : one) === parameter);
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
    if (node.type === 'UnaryExpression' && /^[!-]$/.test(node.operator) && node.argument.type !== 'NumericLiteral')
      return this.#loosely([node.operator, ...this.tight(this.#write(node.argument, at))]);
    if (/^(?:Numeric|Boolean|Null|RegExp)Literal$|^UnaryExpression$/.test(node.type)) {
      const written = textOf(this.#definition.file, node);
      return [
        { '!0': 'true', '!1': 'false', 'void 0': 'undefined' }[written] ??
          (node.type !== 'UnaryExpression' || /^-[\d.]+$/.test(written) ? written : refuse()),
      ];
    }
    switch (node.type) {
      case 'BinaryExpression':
      case 'LogicalExpression': {
        const [left, right] = [this.#write(node.left, at), this.#write(node.right, at)];
        if (left[0] === 'undefined') return /^(?:\|\||\?\?)$/.test(node.operator) ? right : refuse();
        const parts = [...this.tight(left), ` ${node.operator} `, ...this.tight(right)];
        return this.#chosen(node.type === 'LogicalExpression' ? [left, right] : [], parts);
      }
      case 'TemplateLiteral':
        return [
          '`',
          ...node.quasis.flatMap(({ value }, index) => {
            const inner = node.expressions[index];
            return inner ? [`${value.raw}\${`, ...this.#write(inner, at), '}'] : [value.raw];
          }),
          '`',
        ];
      case 'ThisExpression':
        this.#usesPackage = true;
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
          if (one.type === 'SpreadElement') {
            this.#isSpreading = one.argument.type === 'Identifier';
            const spread = this.#write(one.argument, at);
            this.#isSpreading = false;
            return spread[0] === 'undefined' ? [] : [['...', ...spread]];
          }
          const value = one.type === 'ObjectProperty' && !one.computed ? this.#write(one.value, at) : refuse();
          return value[0] === 'undefined' ? [] : [[`${textOf(this.#definition.file, one.key)}: `, ...value]];
        });
        const [open, close] = bracesOf(this.#file);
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
        this.#checkCall(String(callee.at(-1)).replace(/^\./, ''), list.length);
        return [node.type === 'NewExpression' ? 'new ' : '', ...this.tight(callee), '(', ...listed(list), ')'].filter(
          Boolean,
        );
      }
      default:
        return refuse();
    }
  }

  /** What the wrapper called must still take the same, and give the same. */
  #checkCall(name: string, count: number): void {
    const [was = [], now = []] = [this.#versions.before, this.#versions.after].map(({ code }) =>
      signaturesOf(code.on([this.#definition.owner ?? '', 'exports'], name), code),
    );
    const takes = ({ parameters, isOpen }: Signature): boolean =>
      isOpen || parameters.length >= count || parameters.at(-1)?.isRest === true;
    const promises = (all: Signature[], gives: boolean): boolean =>
      all.length > 0 && declared(all).every(({ givesPromise }) => givesPromise === gives);
    if (
      (now.length > 0 && !now.some(takes)) ||
      (promises(was, false) && promises(now, true)) ||
      areRearranged(was, now, count)
    )
      refuse();
    this.#givesPromise = promises(now, true);
    this.#callsPackage ||= this.#versions.after.code.named(name).length > 0;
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
      return this.#write(object, at).map(() => receiver.object);
    if (object.type === 'ThisExpression' && name === this.#definition.name) refuse();
    const isGuarded =
      source.type === 'LogicalExpression' && source.operator !== '&&' && textOf(file, source.right) === '{}';
    const base = this.#write(isGuarded ? source.left : object, at);
    const access = /^[a-z_$][\w$]*$/i.test(name)
      ? `${isGuarded ? '?' : ''}.${name}`
      : `${isGuarded ? '?.' : ''}[${quotedIn(this.#file, name)}]`;
    if (base[0] === 'undefined') refuse();
    const entry = entryOf(base, name);
    if (entry) return entry;
    const isWidened = computed && this.#lookUps++ === this.widened;
    return isWidened ? ['(', ...base, ' as Record<string, unknown>)', access] : [...this.tight(base), access];
  }

  #name(node: Node & { type: 'Identifier' }, at: Path): Part[] {
    const { file } = this.#definition;
    // Statements of the body see its variables.
    const inside = { node, parent: at, key: 'body' };
    const binding = file.scopes.bindingOf(node, inside);
    if (!binding) return GLOBALS.test(node.name) ? [node.name] : refuse();
    const { params } = this.#wrapper.node as { params: Node[] };
    const index = this.#indexOf(node.name);
    const parameter = binding.scope === this.#wrapper.node ? params[index] : undefined;
    if (parameter) return this.#argument(this.#given[index], parameter, at);
    const { node: own } = binding.declaration;
    if (binding.scope === at.node) {
      if (own.type !== 'VariableDeclarator' || !own.init) return refuse();
      const whole = this.#write(own.init, at);
      return own.id.type === 'Identifier' ? whole : this.#unpacked(node.name, own.id, whole, at);
    }
    const meant = implementationOf({ file, value: inside }).node;
    const sibling = this.#versions.before.code
      .siblingsOf(this.#definition)
      .filter((one) => implementationOf(one).node === meant && one.name !== this.#definition.name);
    const name = sibling.find((one) => one.name === node.name)?.name ?? sibling[0]?.name;
    if (name !== undefined) return this.#exported(name, true);
    const isConstant =
      binding.declaration.parent?.node.type === 'VariableDeclaration' &&
      binding.declaration.parent.node.kind === 'const';
    if (isConstant && /^(?:Numeric|String|Boolean)Literal$/.test(meant.type)) return this.#write(meant, at);
    return meant.type === 'ImportSpecifier' ? this.#exported(keyName(meant.imported) ?? '') : refuse();
  }

  /** What a pattern gives one of its variables. */
  #unpacked(name: string, pattern: Node, whole: Part[], at: Path): Part[] {
    for (const one of pattern.type === 'ObjectPattern' ? pattern.properties : []) {
      if (one.type !== 'ObjectProperty') continue;
      if (keyName(one.value.type === 'AssignmentPattern' ? one.value.left : one.value) !== name) continue;
      const [value] = entryOf(whole, keyName(one.key, one.computed) ?? refuse()) ?? refuse();
      return this.#argument(value === 'undefined' ? undefined : value, one.value, at);
    }
    return refuse();
  }

  /** A parameter's default also applies if the argument is a variable that turns out to be undefined. */
  #argument(given: Part | undefined, parameter: Node, at: Path): Part[] {
    const fallback = parameter.type === 'AssignmentPattern' ? () => this.#write(parameter.right, at) : null;
    if (given === undefined) return fallback?.() ?? ['undefined'];
    const mayLack =
      typeof given === 'object' &&
      /^(?:Identifier|(?:(?:Optional)?(?:Member|Call)|Conditional|Logical|Await|TSAs)Expression)$/.test(given.type);
    if (!fallback || !mayLack || (this.#isSpreading && fallback()[0] === '{}')) return [given];
    // Without types, nothing rules out a null, which keeps its meaning.
    if (!isTypeScriptFile(this.#file.path))
      return this.#loosely([...this.tight([given]), ' === undefined ? ', ...fallback(), ' : ', given]);
    return fallback()[0] === '{}'
      ? [given]
      : this.#loosely([...this.tight([given]), ' ?? ', ...this.tight(fallback())]);
  }

  #exported(name: string, isSibling: boolean = false): Part[] {
    this.#usesPackage = true;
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

/** `const result = work(); return result;` is `return work();`. */
function withResultInPlace(statements: Statement[]): Statement[] {
  const [before, last] = statements.slice(-2);
  const [only, more] = before?.type === 'VariableDeclaration' ? before.declarations : [];
  if (!only?.init || more || last?.type !== 'ReturnStatement' || last.argument?.type !== 'Identifier')
    return statements;
  return keyName(only.id) === last.argument.name
    ? [...statements.slice(0, -2), { ...last, argument: only.init }]
    : statements;
}

/** The value under a key, where the object is written out in full. */
function entryOf([object, more]: Part[], key: string): Part[] | null {
  if (more !== undefined || key in Object.prototype) return null;
  if (object === '{}') return ['undefined'];
  if (typeof object !== 'object' || object.type !== 'ObjectExpression') return null;
  const entries = object.properties.flatMap((one) => (one.type === 'ObjectProperty' && !one.computed ? one : []));
  if (entries.length < object.properties.length) return null;
  return [entries.findLast((one) => keyName(one.key) === key)?.value ?? 'undefined'];
}

function refuse(): never {
  throw new NotPublic();
}
