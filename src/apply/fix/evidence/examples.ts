import { withLineFeeds } from '../../../evidence/record.ts';
import { type Block, blocksOf, codeBlocksIn } from '../../../evidence/text/markdown.ts';
import { inOneLine, notePassagesOf } from './passages.ts';
import { isCautious, mentions, offerIn, warnsOfHarm } from './rename-wording.ts';
import type { Statement, Successor } from './successors.ts';

/** The same code before and after, as the maintainers show it. */
export interface Example {
  before: string;
  after: string;
  source: string;
  /** Whether the text around it has a warning, or says that the two forms differ. */
  isWarnedOf: boolean;
  /** It is written with the function's own parameters, so its literals belong to the recipe. */
  isRecipe?: boolean;
}

const BEFORE =
  /^\W*(?:before|old|previously|was|from|instead of|deprecated|v?\d[\w.]*)\b|\b(?:before|previously|instead of|change|replace)(?: this)?\W*$|❌/i;
const AFTER =
  /^\W*(?:after|new|now|becomes|to|with|use|v?\d[\w.]*)\b|\b(?:after|now|becomes|instead|to|with)(?: this)?\W*$|✅/i;
/** How sites that highlight with Shiki write a diff. */
const MARKED_LINE = /^(.*?) *\/\/ \[!code ([-+])\2\]$/gm;
const DIFFERS =
  /\b(?:differ\w*|unlike|not (?:the same|equivalent|identical)|only if|opt(?:ing)?[- ]out|behaviou?r(?:al)? change)/i;

/** `parameters` are those of the old function, for a text that shows only what to call in its place. */
export function examplesIn(statement: Statement, name: string, parameters: string | null): Example[] {
  return [...inBlocks(statement, name), ...inProse(statement, name, statement.parameters ?? parameters)];
}

/** Finds the word that replaces a name, in examples where nothing else changes. This works for any language. */
export function renamedInExamples(name: string, statements: Statement[]): Successor[] {
  const tokensOf = (code: string): string[] =>
    code.replace(/(?:^|\s)(?:\/\/|# ).*/gm, '').match(/[\w$-]+|[^\s;,]/g) ?? [];
  const found = statements
    .flatMap((one) => inBlocks(one, name))
    .flatMap(({ before, after, source, isWarnedOf }) => {
      const [was, now] = [tokensOf(before), tokensOf(after)];
      const next = now[was.indexOf(name)] ?? name;
      const isRenamed =
        next !== name &&
        !was.includes(next) &&
        was.map((token) => (token === name ? next : token)).join() === now.join();
      return isRenamed
        ? {
            name: next,
            evidence: `${source} shows ${name} becoming ${next}`,
            doubt: isWarnedOf ? 'The notes warn of a difference there.' : undefined,
          }
        : [];
    });
  return found.every((one) => one.name === found[0]?.name) ? found : [];
}

/** Finds sentences that are worded like a rename, but with two calls in place of names. */
function inProse({ text: markdown, source, symbol }: Statement, name: string, parameters: string | null): Example[] {
  const isAboutIt = symbol?.split('.').at(-1) === name;
  if (!isAboutIt && !markdown.includes(name)) return [];
  return (symbol === null ? notePassagesOf(markdown) : [{ text: inOneLine(markdown), above: [] }]).flatMap(
    ({ text, above }) => {
      const codes = [...text.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code);
      const old = codes.find((code) => mentions(code, name));
      const [after, other] = codes.filter((code) => code !== old && code.includes('('));
      const before =
        old && /\(.*\S.*\)/.test(old)
          ? old
          : parameters !== null && `${old?.replace(/\(.*/, '') ?? name}(${parameters})`;
      if (!before || !after || other || (!old && !isAboutIt)) return [];
      const offer = offerIn(
        text.replace(`\`${old}\``, '`oldName`').replace(`\`${after}\``, '`newName`'),
        'oldName',
        isAboutIt,
      );
      // `other()` only names a function, and says nothing of its arguments.
      if (offer?.names.join() !== 'newName' || /^[\w$.]+\((?:\.\.\.|…)?\)$/.test(after)) return [];
      // The second mention of a method may leave out its object.
      const object = after.startsWith(`${name}(`) ? (/^[\w$]+\./.exec(before)?.[0] ?? '') : '';
      const isWarnedOf = !offer.isPlain || above.some(isCautious);
      return { before, after: object + after, source, isWarnedOf, isRecipe: isAboutIt && !old };
    },
  );
}

/** From a diff, from one block with a comment over each half, or from two blocks with a label over each. */
function inBlocks({ text: markdown, source }: Statement, name: string): Example[] {
  if (!markdown.includes(name) || !/```|~~~/.test(markdown)) return [];
  const text = withLineFeeds(markdown);
  const top = blocksOf(text);
  const blocks = codeBlocksIn(top);
  const codeOf = ({ start, end }: Block): string =>
    text
      .slice(start, end)
      .replace(/^\s*(?:```|~~~).*\n?/gm, '')
      .replace(MARKED_LINE, '$2$1');
  const labelOf = (index: number): string => {
    const own = /^\s*(?:\/\/|# )(.*)/.exec(codeOf(blocks[index] as Block))?.[1];
    return (
      own ??
      inOneLine(
        text
          .slice(blocks[index - 1]?.end ?? 0, blocks[index]?.lineStart)
          .trim()
          .split('\n')
          .at(-1) ?? '',
      )
    );
  };
  return blocks.flatMap((block, index): Example[] => {
    const code = codeOf(block);
    const next = blocks[index + 1];
    const titles = top.filter(({ type, content }) => type === 'heading' && !/^\W*(?:before|after)\W*$/i.test(content));
    const section = text.slice(
      titles.findLast(({ start }) => start < block.start)?.start ?? 0,
      titles.find(({ start }) => start > block.start)?.start,
    );
    const prose = section.replace(/(```|~~~)[^]*?\1/g, '');
    const found = (before: string, after: string): Example[] =>
      before.includes(name) ? [{ before, after, source, isWarnedOf: warnsOfHarm(prose) || DIFFERS.test(prose) }] : [];
    if (/^\s*-/m.test(code) && /^\s*\+/m.test(code))
      return found(code.replace(/^\s*\+.*\n|^\s*-/gm, ''), code.replace(/^\s*-.*\n|^\s*\+/gm, ''));
    const halves = code.split(/^\s*(?:\/\/|# )(.{1,40})\n/m).slice(1);
    const inner = halves.flatMap((label, at) =>
      at % 2 === 0 && BEFORE.test(label) && AFTER.test(halves[at + 2] ?? '')
        ? found(halves[at + 1] ?? '', halves[at + 3] ?? '')
        : [],
    );
    if (inner.length > 0 || !next) return inner;
    return BEFORE.test(labelOf(index)) && AFTER.test(labelOf(index + 1)) && next.start - block.end < 300
      ? found(code, codeOf(next))
      : [];
  });
}
