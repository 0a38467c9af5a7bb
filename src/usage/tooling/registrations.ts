import type { CallExpression, Node, ObjectProperty, Program } from '@babel/types';
import type { TextFile } from '../../host/files.ts';
import { scriptsIn } from '../analyzers.ts';
import { parseScript } from '../syntax/parse.ts';
import { type Path, calleeName, closest, constantText, keyName, walk } from '../syntax/tree.ts';
import type { Packages } from './packages.ts';

/** Something that code makes available to markup, which then uses it with no import. */
export interface Registration {
  file: string;
  /** The package that it comes from, or null for the project's own. */
  name: string | null;
  /** The name that markup writes, where the code gives one. */
  tag?: string;
  /** The name that the code knows it by. */
  symbol: string;
  /**
   * `made`: only created here, and probably installed elsewhere. `resolved`: a bundler imports it where markup names it.
   * `listed`: among what an Angular template may use.
   */
  how: 'installed' | 'made' | 'resolved' | 'listed';
  offset: number;
}

/** An Angular component's markup: a file beside it, or a span of its own text. */
export type Template = { url: string } | { start: number; end: number };

export interface Registrations extends TextFile {
  registrations: Registration[];
  templates: Template[];
  /** The tags of the Angular components that it declares. */
  selectors: string[];
}

type Source = Pick<Registration, 'symbol' | 'offset'> & { specifier: string | null };

/** What a source file registers with Vue or Angular. One that does not parse registers nothing, and the scan warns of it. */
export function registrationsIn({ path, text }: TextFile, packages: Packages): Registrations {
  const found: Registrations = { path, text, registrations: [], templates: [], selectors: [] };
  for (const script of scriptsIn(path, text)) {
    let program: Program;
    try {
      ({ program } = parseScript(script));
    } catch {
      continue;
    }
    collect(program, found, packages);
  }
  return found;
}

/** `date` and `picker` for `DatePicker`, `date-picker` and `@date/picker`. */
export function wordsOf(name: string): string[] {
  return name
    .split(/[^A-Za-z\d]+|(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
}

function collect(
  program: Program,
  { path: file, registrations, templates, selectors }: Registrations,
  packages: Packages,
): void {
  const add = ({ specifier, ...source }: Source & Pick<Registration, 'how' | 'tag'>): void => {
    // A resolver is named after the package whose components it imports.
    const resolved = source.how === 'resolved' ? packages.named(wordsOf(source.symbol).slice(0, -1).join('-')) : null;
    registrations.push({ ...source, file, name: resolved ?? packages.named(specifier ?? '') });
  };
  const origins = new Map<string, string | Node>();
  const places: Path[] = [];
  walk(program, (path) => {
    const { node } = path;
    if (node.type === 'ImportDeclaration')
      for (const { local } of node.specifiers) origins.set(local.name, node.source.value);
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init)
      origins.set(node.id.name, node.init);
    if (/^(?:CallExpression|ObjectProperty|TSPropertySignature)$/.test(node.type)) places.push(path);
  });

  /** Follows calls, members, lists and variables back to imports. */
  const sourcesOf = (node: Node | null | undefined, seen: string[] = []): Source[] => {
    if (!node) return [];
    const offset = node.start ?? 0;
    if (node.type === 'ArrayExpression') return node.elements.flatMap((element) => sourcesOf(element, seen));
    if (node.type === 'SpreadElement') return sourcesOf(node.argument, seen);
    if (node.type === 'MemberExpression') return sourcesOf(node.object, seen);
    if (node.type === 'CallExpression' && calleeName(node.callee) === 'require')
      return [{ specifier: constantText(node.arguments[0]), symbol: '', offset }];
    if (node.type === 'CallExpression' || node.type === 'NewExpression') return sourcesOf(node.callee, seen);
    if (node.type !== 'Identifier' || seen.includes(node.name)) return [];
    const origin = origins.get(node.name);
    return typeof origin === 'string'
      ? [{ specifier: origin, symbol: node.name, offset }]
      : sourcesOf(origin, [...seen, node.name]);
  };
  const register = (node: Node | null | undefined, how: Registration['how']): void => {
    for (const source of sourcesOf(node)) add({ ...source, how });
  };

  const inCall = ({ callee, arguments: [first, second], start }: CallExpression, path: Path): void => {
    const name = calleeName(callee) ?? '';
    const tag = constantText(first);
    if (/^create[A-Z]/.test(name)) register(callee, 'made');
    if (
      name.endsWith('Resolver') &&
      closest(path, ({ node }) => node.type === 'ObjectProperty' && keyName(node.key) === 'resolvers')
    )
      register(callee, 'resolved');
    if (callee.type !== 'MemberExpression' || !/^(?:use|component|directive)$/.test(name)) return;
    if (tag === null) return register(name === 'use' ? first : second, 'installed');
    const [source = { specifier: null, symbol: '', offset: start ?? 0 }] = sourcesOf(second);
    add({ ...source, how: 'installed', tag: name === 'directive' ? `v-${tag}` : tag });
  };

  const inProperty = ({ key, value }: ObjectProperty, path: Path): void => {
    const name = keyName(key);
    if (/^(?:modules|buildModules)$/.test(name ?? '') && value.type === 'ArrayExpression') {
      for (const element of value.elements) {
        const specifier = constantText(element?.type === 'ArrayExpression' ? element.elements[0] : element);
        if (specifier) add({ specifier, symbol: '', how: 'installed', offset: element?.start ?? 0 });
      }
    }
    const call = path.parent?.parent?.node;
    if (call?.type !== 'CallExpression' || !/^(?:Component|NgModule)$/.test(calleeName(call.callee) ?? '')) return;
    if (!closest(path, ({ node }) => node.type === 'Decorator')) return;
    const url = name === 'templateUrl' ? constantText(value) : null;
    if (url) templates.push({ url });
    if (name === 'selector') selectors.push(...(constantText(value)?.match(/[\w-]+/g) ?? []));
    if (name === 'template') templates.push({ start: (value.start ?? 0) + 1, end: (value.end ?? 0) - 1 });
    if (name !== 'imports' && name !== 'exports') return;
    // A module that is called, as with `forRoot`, may bring only services.
    for (const element of value.type === 'ArrayExpression' ? value.elements : [value])
      register(element, element?.type === 'CallExpression' ? 'installed' : 'listed');
  };

  for (const path of places) {
    const { node, parent } = path;
    if (node.type === 'CallExpression') inCall(node, path);
    if (node.type === 'ObjectProperty') inProperty(node, path);
    // Tools that import components by themselves declare them so.
    const owner = parent?.parent?.node;
    if (
      node.type !== 'TSPropertySignature' ||
      owner?.type !== 'TSInterfaceDeclaration' ||
      !/^Global(?:Components|Directives)$/.test(owner.id.name)
    )
      continue;
    const tag = keyName(node.key);
    walk(node, ({ node: inner }) => {
      if (tag && inner.type === 'TSImportType')
        add({
          specifier: constantText(inner.argument),
          symbol: tag,
          tag,
          how: 'installed',
          offset: node.start ?? 0,
        });
    });
  }
}
