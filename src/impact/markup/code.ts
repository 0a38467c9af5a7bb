import type { Span } from './tree.ts';

/** A piece of the component's file. With `as`, other text stands for it. */
export interface Piece extends Span {
  as?: string;
  /** It is there only so that types are inferred, and an error in it does not count. */
  isMuted?: boolean;
}

/**
 * A place whose type answers a question, where `any` means no and any other type means yes. Its position is set when
 * the code is rendered.
 */
export interface MarkupProbe {
  at: number;
}

/** Code that is generated from markup. Plain strings are scaffolding, and map to nothing in the file. */
export type Code = Part | { whole: Code; copy: string } | Code[];
type Part = string | Piece | MarkupProbe;

/** A piece at its position in the rendered code. */
export interface Placed extends Piece {
  at: number;
  length: number;
}

/** A prop, an event or a slot that a tag names. */
export interface Given extends Span {
  kind: 'prop' | 'event' | 'slot';
  name: string;
  /** Where in the component's view it is looked for, and under which keys. */
  among: 'props' | 'events' | 'slots';
  keys: string[];
  value?: Code;
}

/** A component as one tag uses it. The span is that of its name. */
export interface Tag extends Span {
  callee: Code;
  given: Given[];
  /** More entries of its props, which have no name to look for. */
  unnamed: Code[];
  /** It is given something whose name is not written there. */
  isOpen: boolean;
}

export interface ProbedTag extends Span, Pick<Tag, 'isOpen'> {
  /** The start and the end of its code. */
  from: MarkupProbe;
  to: MarkupProbe;
  isTyped: MarkupProbe;
  given: (Given & { isTaken: MarkupProbe; isRefused: MarkupProbe })[];
}

/** Writes the code for one component's markup, and keeps the tags that it checks. */
export class Writer {
  readonly text: string;
  readonly tags: ProbedTag[] = [];
  /** Svelte's classes take their props in an option, and its functions take them second. */
  readonly #isSvelte: boolean;

  constructor(text: string, isSvelte: boolean) {
    this.text = text;
    this.#isSvelte = isSvelte;
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The spans of a pattern's groups, or null where it does not match. */
  groupsIn(span: Span, pattern: RegExp): (Span | undefined)[] | null {
    const indices = new RegExp(pattern, 'd').exec(this.textOf(span))?.indices;
    return indices?.slice(1).map((one) => one && { start: span.start + one[0], end: span.start + one[1] }) ?? null;
  }

  /**
   * Writes code that checks a tag's props against its component. `inner` can use the component's view as `__view`. The
   * component is first both constructed and called, because only that infers its type parameters.
   */
  component({ callee, given, unnamed, ...tag }: Tag, inner: Code): Code {
    const entries = (among: Given['among']): Code[] => {
      const own = given.filter((one) => one.among === among && one.value !== undefined);
      const all = own.flatMap((one) => one.keys.map((key) => ({ key, ...one })));
      return all.map(({ key, start, end, value = '' }, index) => {
        const name = /^[\w$]+$/.test(key) ? key : JSON.stringify(key);
        const isFirst = all.findIndex((other) => other.key === key) === index;
        return isFirst ? [{ start, end, as: name }, ': ', value, '\n,'] : ['...__m.ignored(', value, '\n),'];
      });
    };
    const literal = (inside: Code): Code => [{ start: tag.start, end: tag.end, as: '{' }, '\n', inside, '}'];
    const props = literal([unnamed.map((entry) => [entry, '\n,']), entries('props')]);
    const [name, copy] = [muted(callee), muted(props)];
    const made = ['new (', name, ')(', this.#isSvelte ? ['{ target: __m.any, props: ', copy, ' }'] : copy, ')'];
    const called = ['__m.called(', name, ')(', this.#isSvelte ? ['__m.any, ', copy] : [copy, ', __m.any'], ')'];
    // A generic component of Vue's tells its props and slots in what it returns.
    const result = this.#isSvelte ? '__m.any' : ['(', name, ')(', copy, ')'];
    const probed: ProbedTag = {
      ...tag,
      from: { at: 0 },
      to: { at: 0 },
      isTyped: { at: 0 },
      given: given.map((one) => ({ ...one, isTaken: { at: 0 }, isRefused: { at: 0 } })),
    };
    this.tags.push(probed);
    const ask = (probe: MarkupProbe, question: string): Code => ['{ const ', probe, `__answer = __m.${question}; }\n`];
    return [
      ['{ const __view = __m.view(', probed.from, callee, '\n,', made, ',', called, ',', result, ');\n'],
      ['__m.taking(__view.props)(', props, ');\n'],
      given.some(({ among }) => among === 'events')
        ? ['__m.taking(__view.events)(', literal(entries('events')), ');\n']
        : '',
      [probed.to, ask(probed.isTyped, 'isTyped(__view.props)')],
      probed.given.map(({ among, keys, isTaken, isRefused }) => {
        const asked = `(__view.${among}, ${keys.map((key) => JSON.stringify(key)).join()})`;
        return [ask(isTaken, `takes${asked}`), ask(isRefused, `refuses${asked}`)];
      }),
      [inner, '}\n'],
    ];
  }

  /** The text of the code, to stand at `offset` of the compiled file. */
  render(code: Code, offset: number): { text: string; pieces: Placed[] } {
    const pieces: Placed[] = [];
    let text = '';
    for (const part of flat(code)) {
      const at = offset + text.length;
      if (typeof part === 'string') text += part;
      else if ('start' in part) {
        const written = part.as ?? this.textOf(part);
        pieces.push({
          start: part.start,
          end: part.end,
          as: part.as,
          isMuted: part.isMuted,
          at,
          length: written.length,
        });
        text += written;
      } else part.at = at;
    }
    return { text, pieces };
  }
}

export function flat(code: Code): Part[] {
  if (Array.isArray(code)) return code.flatMap(flat);
  return typeof code !== 'string' && 'whole' in code ? flat(code.whole) : [code];
}

/** A copy, which answers no probe. */
export function muted(code: Code): Code {
  if (typeof code === 'string') return code;
  if (Array.isArray(code)) return code.map(muted);
  return 'whole' in code ? code.copy : 'start' in code ? { ...code, isMuted: true } : '';
}

/** A statement that only has the code checked. It may be empty, or end in a comment. */
export function evaluated(code: Code): Code {
  return ['__m.ignored(', code, '\n);\n'];
}
