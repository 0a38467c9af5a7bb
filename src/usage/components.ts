import { type Framework, markupNames } from './markup.ts';
import type { Dialect, Script } from './syntax/parse.ts';

interface Span {
  start: number;
  end: number;
}

/** The content of a script or style element. */
interface Block extends Span {
  tag: string;
  attributes: string;
}

// Comments and styles are matched so that a script tag inside one is passed over.
const OPAQUE_ELEMENT =
  /<!--[^]*?(?:-->|$)|<(script|style)(?=[\s>])((?:"[^"]*"|'[^']*'|[^"'<>])*)(?<!\/)>([^]*?)(<\/\1\s*>|$)/g;
const FRONTMATTER = /^((?:\s|<!--(?:(?!-->)[^])*-->)*---)([^]*?[\r\n])[ \t]*---/;
const SCRIPT_TYPE = /^(?:module|(?:text|application)\/(?:java|type)script|ts)$/;

/** The scripts of a Vue or Svelte file share their top-level names, so they are read as one. */
export function componentScripts(text: string, framework: Framework): Script[] {
  const blocks = scriptBlocks(text);
  const languages = blocks.map(({ attributes }) => attribute(attributes, 'lang'));
  const dialect = (['tsx', 'ts'] satisfies Dialect[]).find((language) => languages.includes(language)) ?? 'js';
  return [{ code: only(blocks, text), dialect, markup: markupNames(markupOf(text), framework) }];
}

/** The frontmatter serves the markup, and each script tag is a module of its own. */
export function astroScripts(text: string): Script[] {
  const [, opening = '', code = ''] = FRONTMATTER.exec(text) ?? [];
  const body = withoutFrontmatter(text);
  return [
    { code: blank(opening) + code, dialect: 'ts', markup: markupNames(markupOf(body), 'astro') },
    ...scriptBlocks(body).map((block): Script => ({ code: only([block], body), dialect: 'ts', markup: [] })),
  ];
}

export function withoutFrontmatter(text: string): string {
  return text.replace(FRONTMATTER, blank);
}

/** A script tag's own attributes stay, since they can declare type parameters. */
export function markupOf(text: string): string {
  return text.replace(OPAQUE_ELEMENT, (whole, tag?: string, attributes: string = '') => {
    const opening = tag === 'script' ? `<script${attributes}` : '';
    return opening + blank(whole.slice(opening.length));
  });
}

function scriptBlocks(text: string): Block[] {
  return elementsIn(text).filter(
    ({ tag, attributes }) => tag === 'script' && SCRIPT_TYPE.test(attribute(attributes, 'type') ?? 'module'),
  );
}

/** The script and style elements outside comments. */
export function elementsIn(text: string): Block[] {
  return [...text.matchAll(OPAQUE_ELEMENT)].flatMap((match) => {
    const [whole, tag, attributes = '', content = '', closing = ''] = match;
    if (!tag) return [];
    const end = match.index + whole.length - closing.length;
    return [{ tag, start: end - content.length, end, attributes }];
  });
}

export function attribute(attributes: string, name: string): string | undefined {
  return new RegExp(`\\s${name}\\s*=\\s*["']?([^\\s"']+)`).exec(attributes)?.[1];
}

/**
 * The text with everything outside the spans blanked, so that lines and columns stay the same. A semicolon separates
 * the spans.
 */
function only(spans: Span[], text: string): string {
  return spans
    .map(({ start, end }, index) => {
      const gap = text.slice(spans[index - 1]?.end ?? 0, start - 1);
      return `${blank(gap)};${text.slice(start, end)}`;
    })
    .join('');
}

export function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (line) => ' '.repeat(line.length));
}
