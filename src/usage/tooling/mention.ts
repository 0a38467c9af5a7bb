import type { Workspace } from '../../project/install-root.ts';
import type { Command, ToolingUse } from '../usage-index.ts';
import type { Packages } from './packages.ts';
import type { Tool } from './tools.ts';

/** A use as a reader finds it: at an offset of the file's text. */
export interface Mention extends Pick<ToolingUse, 'name' | 'by' | 'script' | 'isOwn' | 'preload' | 'tool' | 'load'> {
  offset: number;
  /** Its words are at offsets too, and at -1 where they are not in this text. */
  command?: Command<number>;
}

export interface FileMention extends Mention {
  file: string;
}

/** What a reader knows besides the text. */
export interface Reading {
  file: string;
  workspace: Workspace;
  packages: Packages;
  /** Every file of the project. */
  files: ReadonlySet<string>;
  /** Has a file read as this tool's config, as when a script hands it one. */
  readAsConfig(file: string, tool: Tool): void;
}

/** Text from a file, which may have been unquoted or put together on the way. */
export interface Snippet {
  text: string;
  /** Where in the file the character at this index stands. */
  offsetOf(index: number): number;
}

export function wholeText(text: string): Snippet {
  return { text, offsetOf: (index) => index };
}

export function partOf({ text, offsetOf }: Snippet, start: number, end?: number): Snippet {
  return { text: text.slice(start, end), offsetOf: (index) => offsetOf(start + index) };
}

/**
 * `text` is the decoded form of `written`. Decoding keeps words whole, so the nth occurrence of a word in one is the
 * nth in the other.
 */
export function decodedFrom(written: Snippet, text: string): Snippet {
  return {
    text,
    offsetOf(index) {
      const word = /^[\w@.-]+|^[^]/.exec(text.slice(index))?.[0] ?? '';
      let found = -1;
      for (let seen = text.indexOf(word); word && seen >= 0 && seen <= index; seen = text.indexOf(word, seen + 1)) {
        found = written.text.indexOf(word, found + 1);
        if (found < 0) break;
      }
      return written.offsetOf(Math.max(found, 0));
    },
  };
}

/** For each match, the first of its groups that took part. A match with none, such as a comment, is passed over. */
export function captures(snippet: Snippet, pattern: RegExp): Snippet[] {
  const withIndices = new RegExp(pattern, `${pattern.flags}d`);
  return [...snippet.text.matchAll(withIndices)].flatMap(({ indices }) => {
    const span = indices?.slice(1).find((group) => group !== undefined);
    return span ? [partOf(snippet, ...span)] : [];
  });
}

export function mentionsAt(snippet: Snippet, by: Mention['by'], names: (string | null | undefined)[]): Mention[] {
  return names.flatMap((name) => (name ? [{ name, by, offset: snippet.offsetOf(0) }] : []));
}

/** Comments and other strings are matched so that an import inside one is passed over. */
const IMPORTED =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|(?<![\w$.])(?:from|import|require|(?:import|require)\s*\()\s*["'`]([^"'`\n]+)["'`]|"[^"\n]*"|'[^'\n]*'|`[^`]*`/g;

/** The specifiers in code that may not parse, since a template's own syntax can stand in it. */
export function specifiersInCode(code: Snippet): Snippet[] {
  return captures(code, IMPORTED);
}

/** Words as one command line, each quoted, after a `start` that is shell code already. */
export function commandLine(words: Snippet[], start: Snippet = wholeText('')): Snippet {
  const parts = [start, ...words.map((word) => decodedFrom(word, ` '${word.text.replaceAll("'", `'\\''`)}'`))];
  return {
    text: parts.map(({ text }) => text).join(''),
    offsetOf(index) {
      let rest = index;
      for (const part of parts) {
        if (rest < part.text.length) return part.offsetOf(rest);
        rest -= part.text.length;
      }
      return start.offsetOf(0);
    },
  };
}
