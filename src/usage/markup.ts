import { htmlTagNames } from 'html-tag-names';
import { svgTagNames } from 'svg-tag-names';
import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { Position } from './module-references.ts';

export type Framework = 'vue' | 'svelte' | 'astro';

/** A name that a component's markup takes from its script, with the members read from it. */
export interface MarkupName extends Position {
  name: string;
  members: string[];
}

interface Fragment {
  text: string;
  offset: number;
}

const NATIVE_TAGS = new Set([...htmlTagNames, ...svgTagNames]);
const TAG = /(?<=<)[A-Za-z][\w.-]*/g;
const TYPE_PARAMETERS = /(?<=\sgenerics?=")[^"]*/g;
const VUE_DIRECTIVE = /(?<=\s)v-[a-z][\w-]*/g;
const VUE_EXPRESSION = /(?<=\{\{)[^]*?(?=\}\}|$)|(?<=\s(?:v-|[:@#])[^\s=<>]*=(["']))[^]*?(?=\1|$)/g;
const SVELTE_DIRECTIVE = /(?<=\s(?:use|transition|in|out|animate):)[\w$.]+/g;
// Strings, object keys and the members of other values are matched so that they are passed over.
const TOKEN = /'[^'\n]*'|"[^"\n]*"|[{,]\s*[\w$]+\s*:|(?<!\.)\.[\w$]+|([A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*)/g;

/** The names in tags, directives and expressions. Markup is not parsed, so its own local names are not told apart. */
export function markupNames(markup: string, framework: Framework): MarkupName[] {
  const positionAt = positionFinder(markup);
  const expressions = [
    ...matches(markup, TYPE_PARAMETERS),
    ...(framework === 'vue' ? matches(markup, VUE_EXPRESSION) : bracedExpressions(markup)),
  ];
  const chains = [...tagAndDirectiveNames(markup, framework), ...expressions.flatMap(namesInExpression)];
  const distinct = uniqueBy(chains, ({ offset, text }) => `${offset} ${text}`);
  return sortedBy(distinct, ({ offset }) => offset).map(({ offset, text }) => {
    const [name = '', ...members] = text.split(/\??\./);
    // Svelte reads the store `page` as `$page`.
    return { name: framework === 'svelte' ? name.replace(/^\$/, '') : name, members, ...positionAt(offset) };
  });
}

function tagAndDirectiveNames(markup: string, framework: Framework): Fragment[] {
  const isComponent = (tag: string): boolean => (framework === 'vue' ? !isNativeTag(tag) : /^[A-Z]|[.-]/.test(tag));
  const tags = matches(markup, TAG).filter(({ text }) => isComponent(text));
  if (framework === 'astro') return tags;
  if (framework === 'svelte') return [...tags, ...matches(markup, SVELTE_DIRECTIVE)];
  // Vue reads `<date-picker>` as `DatePicker` or `datePicker`, and `v-focus` as `vFocus`.
  const renamed = (fragments: Fragment[], start: RegExp): Fragment[] =>
    fragments.map(({ text, offset }) => ({
      text: text.replace(start, (_, letter: string) => letter.toUpperCase()),
      offset,
    }));
  return [
    ...renamed(tags, /(?:^(?=[^.]*$)|-)(\w)/g),
    ...renamed([...tags, ...matches(markup, VUE_DIRECTIVE)], /-(\w)/g),
  ];
}

export function isNativeTag(name: string): boolean {
  return NATIVE_TAGS.has(name);
}

function namesInExpression({ text, offset }: Fragment): Fragment[] {
  return [...text.matchAll(TOKEN)].flatMap(({ 1: chain, index }) =>
    chain && !text.endsWith('</', index) ? [{ text: chain, offset: offset + index }] : [],
  );
}

function bracedExpressions(markup: string): Fragment[] {
  const expressions: Fragment[] = [];
  let depth = 0;
  let offset = 0;
  for (const { 0: brace, index } of markup.matchAll(/[{}]/g)) {
    if (brace === '{' && depth++ === 0) offset = index + 1;
    if (brace === '}' && depth > 0 && --depth === 0) expressions.push({ text: markup.slice(offset, index), offset });
  }
  return expressions;
}

function matches(markup: string, pattern: RegExp): Fragment[] {
  return [...markup.matchAll(pattern)].map(({ 0: text, index }) => ({ text, offset: index }));
}

/** Offsets must be asked for in rising order. */
export function positionFinder(text: string): (offset: number) => Position {
  const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map(({ 0: end, index }) => index + end.length)];
  let line = 0;
  return (offset) => {
    while ((starts[line + 1] ?? Infinity) <= offset) line++;
    return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 };
  };
}
