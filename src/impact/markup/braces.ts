import type { Dialect } from '../../usage/syntax/parse.ts';
import { type Code, type Given, type Tag, type Writer, evaluated } from './code.ts';
import type { Attribute, Expression, MarkupElement, MarkupNode, Span } from './tree.ts';

/** What each of Svelte's blocks and tags becomes. `$1` is the first group of its pattern. */
const BLOCKS: [pattern: RegExp, code: string][] = [
  [/^#if([^]+)/, 'if ($1) {'],
  [/^:else\s+if\b([^]+)/, '} else if ($1) {'],
  [/^#each([^]+)\sas\s([^(]+)(?:\(([^]*)\))?\s*$/, 'for (const [$2] of __m.each($1)) { [$3];'],
  [/^#await([^]+?)\sthen\b\s*([^]*)/, '{ const __promise = $1; { const [$2] = __m.awaited(__promise);'],
  [/^#await([^]+?)\scatch\b\s*([^]*)/, '{ const __promise = $1; { const [$2] = __m.any;'],
  [/^#await([^]+)/, '{ const __promise = $1; {'],
  [/^:then\b([^]*)/, '} { const [$1] = __m.awaited(__promise);'],
  [/^:catch\b([^]*)/, '} { const [$1] = __m.any;'],
  [/^#snippet([^]+)/, 'function $1 { if (__m.any) return __m.any;'],
  [/^#\w+([^]*)/, '{ [$1];'],
  [/^@?((?:const|let)\s[^]+)/, '$1;'],
  [/^@\w+([^]*)/, '[$1];'],
];
const STORE = /(?<![\w$])\$(?!(?:state|derived|effect|props|bindable|inspect|host)\s*[(.<])[A-Za-z_][\w$]*/g;
const REACTIVE = /^\s*\$:\s*\(?([\w$]+|\{[\w$,\s]*\}|\[[\w$,\s]*\])\s*=(?![=>])/gm;
/** The arguments that a directive's function gets before its own. */
const CALLED: Record<string, string> = {
  use: '__m.any',
  transition: '__m.any',
  in: '__m.any',
  out: '__m.any',
  animate: '__m.any, __m.any',
};

/** Svelte declares `$page` for the store `page`, and what `$:` assigns to. Its markup runs when the script has. */
export function svelteCode(
  nodes: MarkupNode[],
  declared: Map<string, unknown>,
  dialect: Dialect,
  writer: Writer,
): Code {
  const stores = [...new Set(writer.text.match(STORE))].filter((name) => declared.has(name.slice(1)));
  const assigned = [...writer.text.matchAll(REACTIVE)].flatMap(([, names = '']) => names.match(/[\w$]+/g) ?? []);
  const implied = new Set([...assigned.filter((name) => !name.startsWith('$')), '$$props', '$$restProps', '$$slots']);
  return [
    stores.map((name) => variable(name, `__m.Stored<typeof ${name.slice(1)}>`, dialect)),
    [...implied].filter((name) => !declared.has(name)).map((name) => variable(name, 'any', dialect)),
    ['async () => {\n', new Markup(writer, true).nodes(nodes), '};\n'],
  ];
}

/** Astro's markup goes on where its frontmatter ends. */
export function astroCode(nodes: MarkupNode[], writer: Writer): Code {
  return ['declare const Astro: any, Fragment: any;\n', new Markup(writer, false).nodes(nodes)];
}

function variable(name: string, type: string, dialect: Dialect): string {
  return dialect === 'js' ? `/** @type {${type}} */ var ${name};\n` : `declare var ${name}: ${type};\n`;
}

class Markup {
  readonly #writer: Writer;
  readonly #isSvelte: boolean;

  constructor(writer: Writer, isSvelte: boolean) {
    this.#writer = writer;
    this.#isSvelte = isSvelte;
  }

  nodes(nodes: MarkupNode[], parent?: MarkupElement): Code {
    return nodes.map((node): Code => {
      if ('tag' in node) return node.head ? this.#block(node, node.head) : this.#element(node);
      if (!this.#isSvelte) return evaluated(this.#expression(node));
      if (this.#writer.textOf(node).trim() === ':else') return parent?.tag === '#if' ? '} else {\n' : '} {\n';
      return this.#opening(node) ?? evaluated(node);
    });
  }

  #block(block: MarkupElement, head: Span): Code {
    const opening = this.#opening({ start: this.#writer.text.lastIndexOf('#', head.start - 1), end: head.end });
    return [opening ?? '{', this.nodes(block.children, block), block.tag === '#await' ? '} }\n' : '}\n'];
  }

  #opening({ start, end }: Span): Code | undefined {
    const span = { start: start + this.#writer.textOf({ start, end }).search(/\S|$/), end };
    for (const [pattern, code] of BLOCKS) {
      const groups = this.#writer.groupsIn(span, pattern);
      if (groups)
        return [
          code.split(/\$(\d)/).map((part, index) => (index % 2 ? [groups[Number(part) - 1] ?? '', '\n'] : part)),
          '\n',
        ];
    }
    return undefined;
  }

  /** A function that is called at once keeps what the conditions around it narrow. */
  #expression({ start, end, nested }: Expression): Code {
    const parts = nested.map((inner, index): Code => [
      { start: nested[index - 1]?.end ?? start, end: inner.start },
      ['(() => {\n', this.nodes(inner.nodes), 'return __m.any; })()'],
    ]);
    return [parts, { start: nested.at(-1)?.end ?? start, end }];
  }

  #element(element: MarkupElement): Code {
    const { tag, attributes, children, start, end } = element;
    const chosen =
      tag === 'svelte:component' ? attributes.find(({ name }) => name === 'this')?.expressions[0] : undefined;
    const isComponent = /^[A-Z][\w$]*$|^[\w$]+(?:\.[\w$]+)+$/.test(tag) && (this.#isSvelte || tag !== 'Fragment');
    const callee = chosen ?? (isComponent ? { start, end } : undefined);
    const slot = this.#slotOf(element);
    const lets = attributes.flatMap(({ name, expressions: [alias], ...span }): Code[] => {
      if (!name.startsWith('let:')) return [];
      const from = `__m.argumentOf(__view.slots, ${JSON.stringify(slot?.name ?? 'default')})`;
      return [['const { ', { start: span.start + 4, end: span.end }, alias ? [': ', alias] : '', ` } = ${from};\n`]];
    });
    if (!callee) return ['{\n', lets, attributes.map((one) => this.#loose(one)), this.nodes(children), '}\n'];
    // With a slot's name, they are those of the component around it.
    return ['{\n', slot ? lets : '', this.#component(element, callee, slot ? [] : lets), '}\n'];
  }

  #component(element: MarkupElement, callee: Span, lets: Code[]): Code {
    const tag: Tag = { start: callee.start, end: callee.end, callee, given: [], unnamed: [], isOpen: false };
    const give = (kind: Given['kind'], name: string, { start, end }: Span, value?: Code): void =>
      void tag.given.push({ kind, name, among: `${kind}s`, keys: [name], value, start, end });
    const loose: Code[] = [];
    for (const attribute of element.attributes) {
      const [code] = attribute.expressions;
      const written = attribute.name || (code ? this.#writer.textOf(code).trim() : '');
      const [, directive, name = ''] = /^(?:(\w+):)?([^|]*)/.exec(written) ?? [];
      if (directive === 'let') {
        if (!this.#slotOf(element)) give('slot', 'default', attribute);
      } else if (code && written.startsWith('...')) {
        tag.unnamed.push(code);
        tag.isOpen = true;
      } else if (directive === 'on') give('event', name, attribute, code);
      else if (/^(?:this$|slot$|--|[@/])/.test(name) || (directive && directive !== 'bind'))
        loose.push(this.#loose(attribute));
      else if (directive && code && this.#writer.textOf(code).includes(','))
        give('prop', name, attribute, ['__m.ignored(', code, '\n)']);
      else if (directive) give('prop', name, attribute, code ?? { start: attribute.start + 5, end: attribute.end });
      else give('prop', name, attribute, this.#valueOf(attribute));
    }

    const children: MarkupNode[] = [];
    for (const child of element.children) {
      const head = 'tag' in child && child.tag === '#snippet' ? child.head : undefined;
      const [name, parameters] = (head && this.#writer.groupsIn(head, /^\s*([\w$]+)([^]*)/)) ?? [];
      const slot = 'tag' in child && this.#isSvelte ? this.#slotOf(child) : undefined;
      if (slot) give('slot', slot.name, slot);
      if ('tag' in child && name && parameters) {
        const body = [parameters, ' => {\n', this.nodes(child.children), 'return __m.any; }'];
        // A copy of it would hold a copy of each snippet in it.
        give('prop', this.#writer.textOf(name), name, { whole: body, copy: '__m.any' });
      } else children.push(child);
    }
    if ((children.length > 0 || element.hasText) && !tag.given.some(({ name }) => name === 'children'))
      tag.unnamed.unshift('...{ children: __m.any }');
    return this.#writer.component(tag, [lets, loose, this.nodes(children)]);
  }

  #valueOf({ value, expressions }: Attribute): Code {
    const [first] = expressions;
    if (!first) return value ? JSON.stringify(this.#writer.textOf(value)) : 'true';
    if (!value || (value.start === first.start - 1 && value.end === first.end + 1)) return this.#expression(first);
    return ['__m.ignored(', expressions.map((one) => [one, '\n,']), ')'];
  }

  #loose({ name, start, expressions }: Attribute): Code {
    const [, directive = '', callee = ''] = /^(\w+):([\w$.]+)/.exec(name) ?? [];
    const [first] = expressions;
    if (directive === 'let') return '';
    if (this.#isSvelte && Object.hasOwn(CALLED, directive)) {
      const at = start + directive.length + 1;
      return [{ start: at, end: at + callee.length }, `(${CALLED[directive]}, `, first ?? '', '\n);\n'];
    }
    if (name || !first) return expressions.map((one) => evaluated(this.#expression(one)));
    return this.#opening(first) ?? evaluated(['{', first, '\n}']);
  }

  #slotOf({ attributes }: MarkupElement): (Span & { name: string }) | undefined {
    const { start = 0, end = 0, value } = attributes.find(({ name }) => name === 'slot') ?? {};
    return value ? { start, end, name: this.#writer.textOf(value) } : undefined;
  }
}
