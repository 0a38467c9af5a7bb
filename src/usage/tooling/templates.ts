import { posix } from 'node:path';
import { uniqueBy } from '../../host/collections.ts';
import { isSourceFile } from '../analyzers.ts';
import { attribute, blank, elementsIn, markupOf, withoutFrontmatter } from '../components.ts';
import { compilersOf } from './compilers.ts';
import { UNPARSED_CODE } from './file-kinds.ts';
import {
  type Mention,
  type Reading,
  type Snippet,
  captures,
  mentionsAt,
  partOf,
  specifiersInCode,
  wholeText,
} from './mention.ts';
import { type Load, loadsInStyles, mentionsInStyles } from './styles.ts';

/** The comments of template engines. */
const COMMENT = /<%#[^]*?%>|\{\{!--[^]*?--\}\}|\{\{![^]*?\}\}|\{# [^]*?#\}|^[ \t]*\/\/.*/gm;
/** An attribute's value, or what an engine includes. */
const PATH = /=\s*"([^"]*)"|=\s*'([^']*)'|(?:=|[({]\s*["']|\b(?:include|extends)\s+["']?)([^\s"'<>)]+)/g;
/** In MDX, a paragraph that starts with `import` or `export` is code, unless it is in a fence. */
const MDX_CODE = /^[ \t]*(?:```[^]*?^[ \t]*```|~~~[^]*?^[ \t]*~~~)|^((?:import|export)\s(?:.+\n?)*)/gm;
const MARKDOWN_SCRIPT = /^[ \t]*(?:```[^]*?^[ \t]*```|~~~[^]*?^[ \t]*~~~)|^<script\b[^>]*>([^]*?)<\/script>/gm;

interface Parts {
  /** The tags, with the content of scripts, styles and comments blanked. */
  markup: Snippet;
  styles: { content: Snippet; language: string }[];
  /** What it loads outside its styles. One that is not `isNamed` leads to a package only through node_modules. */
  loads: (Load & { isNamed?: boolean })[];
}

/** Everything that a page, a template or a component's markup and styles load. */
export function loadsInMarkup(text: string, file: string): Load[] {
  const { styles, loads } = partsOf(text, file);
  return [...styles.flatMap(({ content, language }) => loadsInStyles(content, language)), ...loads];
}

/** What a page, a template or a component's markup and styles load from packages, and the packages that compile them. */
export function mentionsInMarkup(text: string, reading: Reading): Mention[] {
  const { file, packages } = reading;
  const { markup, styles, loads } = partsOf(text, file);
  const start = Math.max(markup.text.search(isSourceFile(file) ? /<(?!script\b)[\w:]|\{/ : /^/), 0);
  const [inner] = captures(markup, /^<template\s[^>]*\blang=["'](\w+)/gm);
  const mentions = [
    ...compilersOf(languageOf(file), 'template', start, reading),
    ...(inner ? compilersOf(inner.text, 'template', inner.offsetOf(0), reading) : []),
    ...styles.flatMap(({ content, language }) => mentionsInStyles(content, language, reading)),
    ...loads.flatMap((load) =>
      mentionsAt(load, load.language === null ? 'template' : 'style', [
        load.isNamed ? packages.named(load.text) : null,
        ...packages.alongPath(load.text),
      ]),
    ),
  ];
  // A file is one use of what compiles it, however many blocks it has.
  return uniqueBy(mentions, ({ name, offset, isOwn }) => (isOwn ? name : `${name} ${offset}`));
}

export function languageOf(file: string): string {
  return posix.extname(file).slice(1).toLowerCase();
}

function partsOf(text: string, file: string): Parts {
  const imported = (code: Snippet): Parts['loads'] =>
    specifiersInCode(code).map((one) => ({ ...one, as: 'code', language: null, isNamed: true }));
  if (languageOf(file) === 'mdx')
    return { markup: wholeText(''), styles: [], loads: captures(wholeText(text), MDX_CODE).flatMap(imported) };
  if (languageOf(file) === 'md') {
    const code = [...captures(wholeText(text), MDX_CODE), ...captures(wholeText(text), MARKDOWN_SCRIPT)];
    return { markup: wholeText(''), styles: [], loads: code.flatMap(imported) };
  }

  const isComponent = isSourceFile(file);
  const body = wholeText(
    languageOf(file) === 'astro' ? withoutFrontmatter(text) : isComponent ? text : text.replace(COMMENT, blank),
  );
  const markup = wholeText(markupOf(body.text));
  const styles: Parts['styles'] = [];
  const loads: Parts['loads'] = [
    ...captures(markup, PATH).map(fileLoad),
    ...captures(markup, /\s(?:src|href)=["'](?:~|npm:)([^"']+)/g).map((one) => ({ ...fileLoad(one), isNamed: true })),
    ...(UNPARSED_CODE.test(file) ? imported(wholeText(text)) : []),
  ];
  for (const { tag, attributes, start, end } of elementsIn(body.text)) {
    const content = partOf(body, start, end);
    if (tag === 'style') {
      const language = (isComponent && attribute(attributes, 'lang')) || 'css';
      styles.push({ content, language });
      for (const source of captures(partOf(body, start - 1 - attributes.length, start), /\ssrc=["']~?([^"']+)/g))
        loads.push({ ...source, as: 'sheet', language, isNamed: true });
      // A component's scripts are source, so their imports are listed as such.
    } else if (!isComponent)
      loads.push(...imported(content), ...captures(content, /["']([^"'\s]*node_modules\/[^"'\s]+)/g).map(fileLoad));
  }
  return { markup, styles, loads };
}

function fileLoad(path: Snippet): Load {
  const isAsset = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm)(?:$|[?#])/i.test(path.text);
  return { ...path, as: isAsset ? 'asset' : /\.css(?:$|[?#])/.test(path.text) ? 'sheet' : 'code', language: null };
}
