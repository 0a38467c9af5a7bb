import { withoutComments } from '../../usage/tooling/styles.ts';
import type { Sheets } from './loads.ts';

/** The pattern that defines each sort of name, and the prefix that such names are stored with. */
const DEFINITIONS: [sign: string, pattern: RegExp][] = [
  ['', /(?<![\w.-])(\$[\w-]+)\s*:[^;]*!(?:default|global)/g],
  ['', /(?<![\w-])(--[\w-]+)\s*:/g],
  ['', /(?<![\w-])(@[\w-]+):/g],
  ['@include ', /(?:@mixin\s+|^=)([\w-]+)/gm],
  ['@function ', /@function\s+([\w-]+)/g],
];
const VARIABLE = /(?<![\w.-])\$[\w-]+(?=\s*[:=])/g;
const INNERMOST = /\([^(){}]*\)|\{[^{}]*\}/g;
const SELECTOR = /(?<=^|[{};])[^{};]*(?=\{)/g;
const CLASS = /[.%][A-Za-z_-](?:[\w-]|\\.)*/g;
const PARAMETERS = /@(?:mixin|function)\s+[\w-]+\s*\([^{\n]*/g;

/** What sheets offer to other sheets and to markup: classes, variables, mixins and functions. */
export function namesIn(texts: Iterable<string>): Set<string> {
  const names = new Set<string>();
  for (const text of [...texts].map(withoutComments)) {
    for (const [sign, pattern] of DEFINITIONS) for (const [, name] of text.matchAll(pattern)) names.add(sign + name);
    for (const [name] of topLevelOf(text).matchAll(VARIABLE)) names.add(name);
    for (const [selector] of text.matchAll(SELECTOR)) {
      if (selector.trimStart().startsWith('@')) continue;
      for (const [name] of selector.matchAll(CLASS)) names.add(name.replaceAll('\\', ''));
    }
  }
  return names;
}

function topLevelOf(text: string): string {
  const outer = text.replace(INNERMOST, '');
  return outer === text ? text : topLevelOf(outer);
}

/** The variables and mixins that sheets use and nowhere define. */
export function undefinedIn(sheets: Sheets): Set<string> {
  return termsOf(sheets).needs;
}

/** Whether what stands at an offset may never be compiled: it is in a mixin, a function, a loop or a condition. */
export function isConditional(text: string, offset: number): boolean {
  const open: string[] = [];
  const upTo = withoutComments(text)
    .slice(0, offset)
    .replace(/#\{[^}]*\}/g, '');
  for (const [, head = '', end] of upTo.matchAll(/([^{};]*)([{};]|$)/g)) {
    if (end === '}') open.pop();
    else if (end !== ';') open.push(head);
  }
  return open.some((head) => /@(?:mixin|function|if|else|each|for|while)\b|\bif\(/.test(head));
}

/** Whether the new stylesheets need more from their users: another variable, a Sass module, or different arguments. */
export function sheetsAskMore(before: Sheets, after: Sheets): boolean {
  const [old, fresh] = [termsOf(before), termsOf(after)];
  return (
    [...fresh.needs].some((name) => !old.needs.has(name)) ||
    [...old.signatures].some((signature) => !fresh.signatures.has(signature))
  );
}

function termsOf({ texts }: Sheets): Record<'needs' | 'signatures', Set<string>> {
  const text = [...texts.values()].map(withoutComments).join('\n');
  const defined = new Set([...namesIn(texts.values()), ...(text.match(VARIABLE) ?? [])]);
  const signatures = text.match(PARAMETERS) ?? [];
  const locals = new Set([...signatures, ...(text.match(/@(?:each|for)\b.*/g) ?? [])].join().match(/\$[\w-]+/g));
  const needs = text.match(/\$[\w-]+|@include [\w-]+(?![\w.-])|\bsass:\w+/g) ?? [];
  return {
    needs: new Set(needs.filter((name) => !defined.has(name) && !locals.has(name))),
    signatures: new Set(signatures.map((signature) => signature.replace(/\s/g, ''))),
  };
}

export interface Named {
  name: string;
  offset: number;
  /** The `ns` of `ns.$name`. */
  namespace?: string;
}

const IN_SHEET = /(@include\s+)?(?:([\w-]+)\.(?=\$|[\w-]+[(;\s]))?([$@.%]?[\w-]+)(\()?/g;
const CLASS_LIST = /\bclass(?:Name)?\s*=\s*(?:"[^"]*"|'[^']*'|\{[^}]*\})/g;

/** Each name that a stylesheet mentions, with its prefix. */
export function namedInSheet(text: string): Named[] {
  return [...withoutComments(text).matchAll(IN_SHEET)].map(({ 1: include, 2: namespace, 3: word, 4: call, index }) => {
    const sign = include ? '@include ' : call && /^\w/.test(word ?? '') ? '@function ' : '';
    return { name: sign + word, offset: index, namespace };
  });
}

/** Each class that markup gives to an element. */
export function namedInMarkup(text: string): Named[] {
  return [...text.matchAll(CLASS_LIST)].flatMap(({ 0: list, index }) =>
    [...list.matchAll(/(?<=["'`\s])[\w:/-]+(?=["'`\s])/g)].map((word) => ({
      name: `.${word[0]}`,
      offset: index + word.index,
    })),
  );
}
