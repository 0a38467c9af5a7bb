import type { Node, TSTypeParameter } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { type Path, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type SourceFile, childOf, endOf, nodesIn, startOf, textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';
import { fallbackOf } from './fallbacks.ts';
import { differInUnits, wordsIn } from './likeness.ts';
import type { PackageCode } from './package-code.ts';

export interface Parameter {
  /** Empty for a pattern. */
  name: string;
  isOptional: boolean;
  isRest: boolean;
  kind: 'function' | 'object' | 'other' | 'unknown';
  /** The keys that it is known to accept. There may be more. */
  keys: string[];
  /** The declared types of those that have one. */
  keyTypes: Map<string, string>;
  /** Its type has a part that apm can't list the keys of, such as a computed one. */
  hasUnlistedKeys: boolean;
  /** A compiler lets any key pass. */
  takesAnyKey: boolean;
  /** As the package writes them: its type, and the value that it takes when it is left out. */
  type: string | null;
  fallback: string | null;
  /** The key under which the function itself puts a plain value that it gets here, by the `typeof` of that value. */
  shorthands: Map<string, string>;
  /** For a callback with one declared form, what it is called with. */
  receives: () => Parameter[];
}

/** A part of a type, which may lie in another file than the type. */
interface Leaf {
  node: Node;
  file: SourceFile;
}

export interface Signature {
  text: string;
  parameters: Parameter[];
  isType: boolean;
  isClass: boolean;
  /** Null where that can't be told. */
  givesPromise: boolean | null;
  /** It reads `arguments`. */
  isOpen: boolean;
  /** Called without `new`, it makes an object all the same. */
  makesInstance: boolean;
  /** The declared type of its result. */
  result: string;
  /** The member of its result that the function is named after, as `url` for `toUrl`. */
  namesake: () => { key: string; type: string } | undefined;
}

export const CALLBACK = /^(?:cb|callback|done|next)_?$/i;
const SIGNATURES =
  /^TS(?:Declare(?:Function|Method)|MethodSignature|(?:Function|Constructor)Type|(?:Call|Construct)SignatureDeclaration)$/;
const MAKES_OBJECT =
  /^new |^\{\s*[\w$]+[:,]|\breturn (?:new |this\b[^.]|\{)|\bthis instanceof\b|\b([\w$]+) = (?:\{|new |Object\.create)[^]*\breturn \1\b/;
const PLAIN_LEAF =
  /Keyword$|^TS(?:(?:Property|Method|Index)Signature|(?:Literal|Array|Tuple|Function)Type|Type(?:Literal|Operator))$/;
const DEEPEST_TYPE = 6;
const MOST_LEAVES = 600;

export function isCallbackName(name: string): boolean {
  return CALLBACK.test(name);
}

/** The ways to call these definitions: those of the types first. */
export function signaturesOf(definitions: Definition[], code: PackageCode): Signature[] {
  const all = definitions.flatMap((one) =>
    callablesOf(one, code, 0).map((callable) => signatureOf(callable, one.name, code)),
  );
  return uniqueBy(
    [...all.filter(({ isType }) => isType), ...all.filter(({ isType }) => !isType)],
    ({ text, isType }) => `${isType} ${text}`,
  );
}

/** What the types say, where there are some. */
export function declared(signatures: Signature[]): Signature[] {
  return signatures.filter(({ isType }) => isType === signatures[0]?.isType);
}

/** As they are written in a call. */
export function parameterNamesOf({ parameters }: Signature): string {
  return parameters.map(({ name }) => name).join(', ');
}

/** Whether one of the first `count` parameters has moved, into an object or to another place, or has another unit. */
export function areRearranged(was: Signature[], now: Signature[], count: number): boolean {
  const differs = (old: Signature, { parameters }: Signature): boolean =>
    old.parameters.slice(0, count).some((parameter, index) => {
      if (isStillTaken(parameter, parameters[index])) return false;
      const { name } = parameter;
      const own = parameters[index]?.name ?? '';
      const isElsewhere = parameters.some(
        (one) => one.name === name || (one.kind !== 'function' && one.keys.includes(name)),
      );
      return name.length > 1 && !/^_?opt/.test(name) && (isElsewhere || differInUnits(name, own));
    });
  return (
    was.length > 0 && now.length > 0 && declared(was).every((old) => declared(now).every((one) => differs(old, one)))
  );
}

/** Whether the new parameter has the old one's name, or takes its plain value beside an object with that key. */
export function isStillTaken(old: Parameter, now: Parameter | undefined): boolean {
  if (!now || now.name === old.name) return now !== undefined;
  const alternatives = now.type?.replace(/\{[^]*\}/, '').split('|') ?? [];
  return now.keys.includes(old.name) && alternatives.some((one) => one.trim() === old.type);
}

function callablesOf(definition: Definition, code: PackageCode, depth: number): Definition[] {
  // A file of types may export a variable under another name.
  const own =
    definition.isType && definition.value.parent?.node.type === 'ExportSpecifier'
      ? keyName(definition.value.node)
      : null;
  const variable =
    own &&
    code.inFile(definition.file.path).find((one) => one.name === own && one.value.node.type === 'VariableDeclarator');
  const value = variable ? variable.value : definition.isType ? definition.value : implementationOf(definition);
  const { node } = value;
  const at = (inner: Node, from: Path = value): Definition => ({ ...definition, value: childOf(from, inner) });
  if (isFunction(node) || SIGNATURES.test(node.type))
    return 'kind' in node && node.kind === 'get' ? [] : [{ ...definition, value }];
  if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
    const makers = node.body.body.filter((one) => 'kind' in one && one.kind === 'constructor');
    return makers.length > 0 ? makers.map((one) => at(one, childOf(value, node.body))) : [{ ...definition, value }];
  }
  if (depth > DEEPEST_TYPE) return [];
  const parts = node.type === 'VariableDeclarator' ? [node.id] : definition.isType ? partsOf(node) : [];
  // As a type, the name of a class means an instance, which its constructor says nothing about.
  const named = (definition.isType ? referredBy(node, definition.file, code) : []).filter(
    (one) => node.type !== 'TSTypeReference' || one.value.node.type !== 'ClassDeclaration',
  );
  const calls = parts.filter((part) => !/^TS(?:Method|Property)Signature$/.test(part.type));
  return [...calls.map((part) => at(part)), ...named].flatMap((one) => callablesOf(one, code, depth + 1));
}

/** What a type is put together from. */
function partsOf(node: Node): Node[] {
  if (node.type === 'TSInterfaceDeclaration') return [...node.body.body, ...(node.extends ?? [])];
  if (node.type === 'TSTypeLiteral') return node.members;
  if (node.type === 'TSUnionType' || node.type === 'TSIntersectionType') return node.types;
  if (node.type === 'TSArrayType' || node.type === 'TSTypeOperator' || node.type === 'TSMappedType') return [];
  return 'typeAnnotation' in node && node.typeAnnotation ? [node.typeAnnotation] : [];
}

function referredBy(node: Node, file: SourceFile, code: PackageCode): Definition[] {
  const name =
    node.type === 'TSTypeReference'
      ? node.typeName
      : node.type === 'TSTypeQuery'
        ? node.exprName
        : node.type === 'TSExpressionWithTypeArguments'
          ? node.expression
          : null;
  const last = name && keyName(name.type === 'TSQualifiedName' ? name.right : name);
  if (last && node.type === 'TSTypeQuery' && name?.type === 'TSQualifiedName') {
    const members = code.inFile(file.path).filter((one) => one.name === last && one.owner === keyName(name.left));
    if (members.length > 0) return members;
  }
  const isParameter = last && /^[A-Z]$|^T[A-Z]/.test(last);
  return uniqueBy(last && !isParameter ? code.typesNamed(last, file.path) : [], (one) =>
    textOf(one.file, one.value.node),
  );
}

/** The members and the functions that a type has at its top, through the names of other types. */
function leavesOf(node: Node, file: SourceFile, code: PackageCode, seen: Set<Node> = new Set()): Leaf[] {
  if (seen.has(node) || seen.size > MOST_LEAVES) return [];
  seen.add(node);
  if (/Signature|^TSFunctionType$/.test(node.type)) return [{ node, file }];
  // `Omit<Options, 'a'>` and its like hand on the keys of their first argument.
  const isReference = node.type === 'TSTypeReference' || node.type === 'TSExpressionWithTypeArguments';
  const first =
    isReference && !/^(?:(?:Readonly)?(?:Array|Set|Map)|Promise|Record)</.test(textOf(file, node))
      ? node.typeParameters?.params.slice(0, 1)
      : [];
  const inner = [
    ...[...partsOf(node), ...(first ?? [])].map((part) => [part, file] as const),
    ...referredBy(node, file, code).map((one) => [one.value.node, one.file] as const),
  ];
  return inner.length === 0 ? [{ node, file }] : inner.flatMap(([part, home]) => leavesOf(part, home, code, seen));
}

function signatureOf(definition: Definition, name: string, code: PackageCode): Signature {
  const { file, value, isType } = definition;
  const { node } = value;
  const list = parametersIn(node);
  const result = 'returnType' in node ? node.returnType : 'typeAnnotation' in node ? node.typeAnnotation : null;
  const written = result ? textOf(file, result).replace(/^(?::|=>)\s*/, '') : '';
  const body = isFunction(node) && 'body' in node ? textOf(file, node.body as Node) : '';
  const isClass =
    /^(?:Class(?:Decl|Expr)|TSConstruct)/.test(node.type) || ('kind' in node && node.kind === 'constructor');
  const isAsync = ('async' in node && node.async === true) || /^Promise(?:Like)?</.test(written);
  const mayPromise = isType ? /Promise|^(?:any|unknown|[A-Z]\w?)$/.test(written) : /Promise|\.then\(/.test(body);
  const parameters = list.map((one) => textOf(file, one)).join(', ');
  return {
    text: `${isClass ? 'new ' : isAsync && !isType ? 'async ' : ''}${name}(${parameters})${written && `: ${written}`}`
      .replace(/\/\*[^]*?\*\/\s*/g, '')
      .replace(/\s+/g, ' '),
    parameters: list.map((one) => parameterOf(one, definition, body, code)),
    isType,
    isClass,
    givesPromise: isAsync || (/^\{\s*return new Promise\b/.test(body) ? true : mayPromise ? null : false),
    isOpen: /\barguments\b/.test(body) || /^Class(?:Decl|Expr)/.test(node.type),
    makesInstance: isClass || MAKES_OBJECT.test(body),
    result: written,
    namesake: () =>
      (result ? leavesOf(result, file, code) : []).flatMap(({ node: member, file: home }) => {
        if (member.type !== 'TSPropertySignature' || member.optional || !member.typeAnnotation) return [];
        const key = keyName(member.key);
        const type = textOf(home, member.typeAnnotation.typeAnnotation);
        return key && key.toLowerCase() === wordsIn(name).at(-1) ? { key, type } : [];
      })[0],
  };
}

function parametersIn(node: Node): Node[] {
  const own = ('params' in node ? node.params : 'parameters' in node ? node.parameters : []) as Node[];
  return own.filter((one) => keyName(one) !== 'this');
}

/** `Options` for the `T` of `open<T extends Options>(options: T)`. */
function boundOf(type: Node, callable: Node): Node {
  const declaration = 'typeParameters' in callable ? callable.typeParameters : null;
  const own: TSTypeParameter[] = declaration?.type === 'TSTypeParameterDeclaration' ? declaration.params : [];
  const bound = own.find(({ name }) => type.type === 'TSTypeReference' && name === keyName(type.typeName))?.constraint;
  return bound && !bound.type.endsWith('Keyword') ? bound : type;
}

function parameterOf(node: Node, definition: Definition, body: string, code: PackageCode): Parameter {
  const { file, value, isType } = definition;
  const target = node.type === 'AssignmentPattern' ? node.left : node.type === 'RestElement' ? node.argument : node;
  const name = keyName(target) ?? '';
  const [type] = partsOf(node).flatMap(partsOf);
  const parts = (type ? leavesOf(boundOf(type, value.node), file, code) : []).filter(
    (leaf) => !/^TS(?:Undefined|Null)Keyword$/.test(leaf.node.type),
  );
  const leaves = parts.map((leaf) => leaf.node);
  // Without types, its keys are what the function reads from it.
  const isIt = (one: Node | null | undefined): boolean =>
    one?.type === 'LogicalExpression' ? isIt(one.left) : one?.type === 'Identifier' && one.name === name;
  const reads = (isType ? [] : nodesIn(file, value.node)).flatMap(({ node: one }): Node[] => {
    if (one.type === 'VariableDeclarator' && isIt(one.init) && one.id.type === 'ObjectPattern')
      return one.id.properties;
    return (one.type === 'MemberExpression' || one.type === 'OptionalMemberExpression') &&
      isIt(one.object) &&
      !one.computed &&
      /^(?:opt|config|param|setting|arg|prop)/i.test(name)
      ? [one.property]
      : [];
  });
  const members = [...leaves, ...reads, ...(target.type === 'ObjectPattern' ? target.properties : [])];
  const keys = members.flatMap((one) => keyName('key' in one ? (one.key as Node) : one) ?? []);
  const word = name.replaceAll('$', '\\$') || '\\0';
  const isCalled = new RegExp(String.raw`typeof ${word} [!=]==? ['"]function|(?<![\w$.])${word}\(`).test(body);
  const [form, otherForm] = parts.filter((leaf) =>
    /^TS(?:FunctionType|CallSignatureDeclaration)$/.test(leaf.node.type),
  );
  const isCallable = form !== undefined || isCallbackName(name) || isCalled;
  const shorthands = body
    .replace(/\s/g, '')
    .matchAll(
      new RegExp(
        String.raw`(?:if\(|[{},;])typeof${word}===?['"](string|number|boolean)['"](?:\)\{?|&&\()${word}=\{([\w$]+):${word},?\}`,
        'g',
      ),
    );
  const isVague = !type || /^(?:any|unknown)$/.test(textOf(file, type));
  const isPlain = leaves.some((leaf) => /Keyword$|^TS(?:Literal|Array|Tuple)Type$|^TSTypeOperator$/.test(leaf.type));
  return {
    name,
    isOptional: !isType || node.type === 'RestElement' || ('optional' in node && node.optional === true),
    isRest: node.type === 'RestElement',
    kind: isCallable
      ? 'function'
      : keys.length > 0 && !isPlain
        ? 'object'
        : isVague || keys.length > 0 || !isPlain
          ? 'unknown'
          : 'other',
    keys,
    keyTypes: new Map(
      parts.flatMap(({ node: one, file: home }) =>
        one.type === 'TSPropertySignature' && one.typeAnnotation
          ? [[keyName(one.key) ?? '', textOf(home, one.typeAnnotation.typeAnnotation)] as const]
          : [],
      ),
    ),
    hasUnlistedKeys: !leaves.every((leaf) => PLAIN_LEAF.test(leaf.type)),
    takesAnyKey:
      leaves.some((leaf) => /^TS(?:IndexSignature|(?:Any|Unknown|Object)Keyword)$/.test(leaf.type)) ||
      (type !== undefined && boundOf(type, value.node) !== type),
    type:
      leaves.length === 1 && leaves[0]?.type === 'TSLiteralType'
        ? literalOf(leaves[0].literal)
        : type
          ? textOf(file, type)
          : null,
    fallback:
      node.type === 'AssignmentPattern'
        ? file.text.slice(startOf(node.right), endOf(node.right))
        : isType
          ? null
          : fallbackOf(name, definition),
    shorthands: new Map([...shorthands].map(([, kind = '', key = '']) => [kind, key])),
    receives: () =>
      form && !otherForm
        ? parametersIn(form.node).map((one) => parameterOf(one, { ...definition, file: form.file }, '', code))
        : [],
  };
}

/** The node may be of another file than the signature's. */
function literalOf(node: Node): string | null {
  return 'value' in node && typeof node.value !== 'object' ? JSON.stringify(node.value) : null;
}
