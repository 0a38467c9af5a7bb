import type { Program } from '@babel/types';
import { isNativeTag } from '../../usage/markup.ts';
import { calleeName, walk } from '../../usage/syntax/tree.ts';
import { type Code, type Given, type Piece, type Tag, type Writer, evaluated, flat, muted } from './code.ts';
import { topLevelNames } from './script-names.ts';
import type { Attribute, MarkupElement, MarkupNode, Span } from './tree.ts';

/** An attribute in its parts. `v-bind:a.b` has the name `bind` and the argument `a`, and a plain one has no name. */
interface Directive extends Omit<Attribute, 'expressions'> {
  argument: string;
}

const SHORTHANDS: Record<string, string> = { ':': 'bind', '.': 'bind', '@': 'on', '#': 'slot' };
const NO_PROP = /^(?:class|style|key|ref|is|slot|slot-scope)$/;
const HANDLER =
  /^\s*(?:[\w$]+(?:\??\.[\w$]+|\[[^\]]+\])*\s*$|(?:async\s*)?(?:(?:\([^)]*\)(?::[^=]+)?|[\w$]+)\s*=>|function\b))/;
const LOOP = /^\s*\(?([^]*?)\)?\s+(?:in|of)\s+([^]+)$/;
const NAME = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*/g;
/** The language's own words, and the globals that Vue lets markup see. */
const NOT_FROM_COMPONENT =
  /^(?:arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield|Array|BigInt|Boolean|Date|Error|Infinity|Intl|JSON|Map|Math|NaN|Number|Object|RegExp|Set|String|Symbol|console|(?:de|en)codeURI(?:Component)?|isFinite|isNaN|parseFloat|parseInt)$/;

/** Null where the template is in another language or another file. `self` is the specifier of the compiled file. */
export function vueCode(blocks: MarkupNode[], script: Program, self: string | null, writer: Writer): Code | null {
  const has = (block: MarkupElement, name: RegExp): boolean => block.attributes.some((one) => name.test(one.name));
  const elements = blocks.filter((block) => 'tag' in block);
  const template = elements.find(({ tag }) => tag === 'template');
  if (!template || has(template, /^(?:lang|src|functional)$/)) return null;
  const declared = topLevelNames(script);
  const body = new Template(writer, declared).nodes(template.children);

  const isSetup = elements.some((block) => block.tag === 'script' && has(block, /^setup$/));
  const names = namesIn(body, writer);
  const isOwn = (name: string): boolean => declared.has(name) && (isSetup || /^[A-Z]/.test(name));
  // Vue unwraps refs. An imported function or component is not a ref, and must keep its own declaration.
  const isPlain = (name: string): boolean =>
    declared.get(name) === 'fixed' && (/^[A-Z]/.test(name) || writer.text.includes(`${name}(`));
  const list = (isListed: (name: string) => boolean): Code =>
    muted(['{', [...names].flatMap(([name, piece]) => (isListed(name) ? [piece, ','] : [])), '}']);
  const own = list((name) => isOwn(name) && !isPlain(name));
  const instance = `__m.instance(${self ? '__self' : 'null'}, `;
  return [
    self ? `import __self from ${JSON.stringify(self)};\n` : '',
    ['async () => { const __own = __m.unwrapped(', own, '), __instance = ', instance, muted(propsOf(script)), ');\n'],
    ['{ let ', own, ' = __own, ', list((name) => !isOwn(name)), ' = __instance;\n', body, '} };\n'],
  ];
}

class Template {
  readonly #writer: Writer;
  readonly #declared: Map<string, unknown>;

  constructor(writer: Writer, declared: Map<string, unknown>) {
    this.#writer = writer;
    this.#declared = declared;
  }

  nodes(nodes: MarkupNode[]): Code {
    return nodes.map((node) => ('tag' in node ? this.#element(node) : evaluated(node)));
  }

  #element(element: MarkupElement): Code {
    const all = element.attributes.map(directiveOf);
    const named = (name: string): Directive | undefined => all.find((one) => one.name === name);
    if (named('pre')) return '';
    const rest = all.filter(({ name }) => !/^(?:if|else|else-if|for|slot)$/.test(name));
    const slot = named('slot');
    const inSlot = (code: Code): Code =>
      slot?.value
        ? [
            '{ const ',
            slot.value,
            ` = __m.argumentOf(__view.slots, ${JSON.stringify(slot.argument || 'default')});\n`,
            code,
            '}\n',
          ]
        : code;

    const callee = this.#calleeOf(element, all);
    const children = this.nodes(element.children);
    let code = callee
      ? this.#component(element, callee, rest, inSlot(children))
      : inSlot([rest.map((one) => this.#loose(one)), children]);
    const loop = named('for')?.value;
    const [pattern, source] = (loop && this.#writer.groupsIn(loop, LOOP)) ?? [];
    if (pattern && source) code = ['for (const [', pattern, '] of __m.each(', source, '\n)) {\n', code, '}\n'];
    const condition = (named('if') ?? named('else-if'))?.value;
    const branch = [named('else') || named('else-if') ? 'else ' : '', condition ? ['if (', condition, '\n) '] : ''];
    return [branch, '{\n', code, '}\n'];
  }

  #calleeOf({ tag, start, end }: MarkupElement, all: Directive[]): Piece | undefined {
    if (/^[cC]omponent$/.test(tag))
      return all.find(({ name, argument }) => name === 'bind' && argument === 'is')?.value ?? undefined;
    if (isNativeTag(tag)) return undefined;
    const names = [camelCase(tag), capitalised(camelCase(tag))];
    // A tag such as `<user-card>` more likely means the component than a variable beside it.
    const local = names.findLast((name) => this.#declared.has(name.split('.')[0] ?? ''));
    return { start, end, as: local ?? `__m.registered(${[tag, ...names].map((one) => JSON.stringify(one)).join()})` };
  }

  #component(element: MarkupElement, callee: Piece, directives: Directive[], inner: Code): Code {
    const tag: Tag = { start: callee.start, end: callee.end, callee, given: [], unnamed: [], isOpen: false };
    const loose: Code[] = [];
    for (const directive of directives) {
      const { name, argument, value, start, end } = directive;
      const give = (kind: Given['kind'], written: string, code: Code): void => {
        const keys = [camelCase(written), written].map((key) => (kind === 'event' ? `on${capitalised(key)}` : key));
        tag.given.push({ kind, name: written, among: 'props', keys: [...new Set(keys)], value: code, start, end });
      };
      const isUnwritten = argument.startsWith('[') || (!argument && /^(?:bind|on)$/.test(name));
      tag.isOpen ||= isUnwritten;
      if (name === 'bind' && !argument && value) tag.unnamed.push(['...(', value, '\n)']);
      else if (isUnwritten || (name !== 'on' && NO_PROP.test(argument))) loose.push(this.#loose(directive));
      else if (name === '') give('prop', argument, value ? JSON.stringify(this.#writer.textOf(value)) : 'true');
      else if (name === 'bind') give('prop', argument, value ?? { start, end, as: camelCase(argument) });
      else if (name === 'model' && value) give('prop', argument || 'modelValue', value);
      else if (name === 'on' && value && HANDLER.test(this.#writer.textOf(value))) give('event', argument, value);
      else if (name === 'on') {
        give('event', argument, '__m.any');
        const keys = tag.given.at(-1)?.keys.map((key) => JSON.stringify(key));
        loose.push(statements(value, `__m.argumentOf(__view.props, ${keys?.join()})`));
      } else loose.push(this.#loose(directive));
    }
    const holders = [
      element,
      ...element.children.filter((child) => 'tag' in child).filter(({ tag: name }) => name === 'template'),
    ];
    for (const { name, argument, start, end, value } of holders.flatMap(({ attributes }) =>
      attributes.map(directiveOf),
    )) {
      const slot = argument || 'default';
      if (name !== 'slot' || (slot === 'default' && !value)) continue;
      if (slot.startsWith('[')) tag.isOpen = true;
      else tag.given.push({ kind: 'slot', name: slot, among: 'slots', keys: [slot, camelCase(slot)], start, end });
    }
    return this.#writer.component(tag, [loose, inner]);
  }

  #loose({ name, value }: Directive): Code {
    if (name === '' || !value) return '';
    if (name !== 'on') return evaluated(value);
    const isValue = HANDLER.test(this.#writer.textOf(value)) || /^\s*\{/.test(this.#writer.textOf(value));
    return isValue ? evaluated(value) : statements(value, '__m.any');
  }
}

/**
 * The statements are written inline, because a function would lose the narrowing of the conditions around it. The
 * `throw` keeps their assignments from affecting the code that follows.
 */
function statements(code: Span | null, event: string): Code {
  return code ? [`if (__m.any) { const $event = ${event};\n`, code, '\n; throw 0; }\n'] : '';
}

function directiveOf(attribute: Attribute): Directive {
  const [, long, short = '', argument = ''] = /^(?:v-([\w-]+):?|([:.@#]))(\[.*\]|[^.]*)/.exec(attribute.name) ?? [];
  const name = long ?? SHORTHANDS[short];
  if (name === undefined) return { ...attribute, name: '', argument: attribute.name };
  // A slot has no modifiers, so its name can hold dots.
  return { ...attribute, name, argument: name === 'slot' ? attribute.name.replace(/^(?:v-slot:?|#)/, '') : argument };
}

/** Each name that the code may take from the component, where it is first written. */
function namesIn(code: Code, writer: Writer): Map<string, Piece> {
  const names = new Map<string, Piece>();
  for (const piece of flat(code)) {
    if (typeof piece === 'string' || !('start' in piece) || piece.isMuted) continue;
    for (const { 0: name, index } of (piece.as ?? writer.textOf(piece)).matchAll(NAME)) {
      const start = piece.start + (piece.as === undefined ? index : 0);
      if (!names.has(name) && name !== '__m' && !NOT_FROM_COMPONENT.test(name))
        names.set(name, { start, end: start + name.length, as: name });
    }
  }
  return names;
}

/** The call that declares the props, which markup sees by their names. */
function propsOf(script: Program): Code {
  let found: Span | undefined;
  walk(script, ({ node }) => {
    if (node.type === 'CallExpression' && /^(?:withDefaults|defineProps)$/.test(calleeName(node.callee) ?? ''))
      found = found && found.start < (node.start ?? 0) ? found : { start: node.start ?? 0, end: node.end ?? 0 };
  });
  return found ?? '{}';
}

function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function capitalised(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
