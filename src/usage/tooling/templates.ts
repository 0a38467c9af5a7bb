import { posix } from 'node:path';
import { uniqueBy } from '../../host/collections.ts';
import { isSourceFile } from '../analyzers.ts';
import { attribute, blank, elementsIn, markupOf, withoutFrontmatter } from '../components.ts';
import { compilersOf } from './compilers.ts';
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
import { mentionsInStyles } from './styles.ts';

/** The comments of template engines. */
const COMMENT = /<%#[^]*?%>|\{\{!--[^]*?--\}\}|\{\{![^]*?\}\}|\{# [^]*?#\}|^[ \t]*\/\/.*/gm;
/** An attribute's value, or what an engine includes. */
const PATH = /=\s*"([^"]*)"|=\s*'([^']*)'|(?:=|[({]\s*["']|\b(?:include|extends)\s+["']?)([^\s"'<>)]+)/g;
/** In MDX a paragraph that starts so is code, unless it is in a fence. */
const MDX_CODE = /^[ \t]*(?:```[^]*?^[ \t]*```|~~~[^]*?^[ \t]*~~~)|^((?:import|export)\s(?:.+\n?)*)/gm;

/** What a page, a template or a component's markup and styles load from packages, and the packages that compile them. */
export function mentionsInMarkup(text: string, reading: Reading): Mention[] {
  const { file, packages } = reading;
  const language = posix.extname(file).slice(1).toLowerCase();
  const imported = (code: Snippet): Mention[] =>
    specifiersInCode(code).flatMap((one) => mentionsAt(one, 'template', [packages.named(one.text)]));
  const alongPaths = (paths: Snippet[]): Mention[] =>
    paths.flatMap((path) => mentionsAt(path, 'template', packages.alongPath(path.text)));
  if (language === 'mdx')
    return [...compilersOf(language, 'template', 0, reading), ...captures(wholeText(text), MDX_CODE).flatMap(imported)];

  const isComponent = isSourceFile(file);
  const body = wholeText(
    language === 'astro' ? withoutFrontmatter(text) : isComponent ? text : text.replace(COMMENT, blank),
  );
  const blocks = elementsIn(body.text).flatMap(({ tag, attributes, start, end }) => {
    const content = partOf(body, start, end);
    if (tag === 'style') {
      const source = captures(partOf(body, start - 1 - attributes.length, start), /\ssrc=["']~?([^"']+)/g);
      return [
        ...mentionsInStyles(content, (isComponent && attribute(attributes, 'lang')) || 'css', reading),
        ...source.flatMap((one) =>
          mentionsAt(one, 'style', [packages.named(one.text), ...packages.alongPath(one.text)]),
        ),
      ];
    }
    // A component's scripts are source, so their imports are listed as such.
    return isComponent
      ? []
      : [...imported(content), ...alongPaths(captures(content, /["']([^"'\s]*node_modules\/[^"'\s]+)/g))];
  });

  const markup = wholeText(markupOf(body.text));
  const start = Math.max(markup.text.search(isComponent ? /<(?!script\b)[\w:]|\{/ : /^/), 0);
  const [inner] = captures(markup, /^<template\s[^>]*\blang=["'](\w+)/gm);
  const mentions = [
    ...compilersOf(language, 'template', start, reading),
    ...(inner ? compilersOf(inner.text, 'template', inner.offsetOf(0), reading) : []),
    ...alongPaths(captures(markup, PATH)),
    ...captures(markup, /\s(?:src|href)=["'](?:~|npm:)([^"']+)/g).flatMap((one) =>
      mentionsAt(one, 'template', [packages.named(one.text)]),
    ),
    ...blocks,
  ];
  // A file is one use of what compiles it, however many blocks it has.
  return uniqueBy(mentions, ({ name, offset, isOwn }) => (isOwn ? name : `${name} ${offset}`));
}
