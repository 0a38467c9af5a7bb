import { withLineFeeds } from '../../../evidence/record.ts';
import { type Block, blocksOf } from '../../../evidence/text/markdown.ts';
import { withoutComments } from '../../../evidence/text/wording.ts';
import { plainLine } from '../../../host/plain-text.ts';

/** A title, paragraph, bullet or row, on one line and without links or emphasis. Code blocks are no part of any. */
export interface NotePassage {
  /** Includes its nested bullets, and a remark that follows it. */
  text: string;
  /** The titles, outer bullets and introductions that it stands under. */
  above: string[];
}

const WARNING = /^\W*(?:note|n\.b|warning|caution|danger|important|attention|beware|careful|however|but)\b|^\W*⚠/i;
const OLD_TITLE = /^(?:old|before|previous|removed|deprecated|from|was|v?\d)/i;
const NEW_TITLE = /^(?:new|after|now|replace|use|to\b|renamed|v?\d)/i;
const REFERS_BACK = /^\W*(?:it|its|this|that|these|they|the new|the latter|unlike|only|unless|if)\b/i;

export function notePassagesOf(markdown: string): NotePassage[] {
  const text = withLineFeeds(markdown);
  return passagesIn(blocksOf(text), text, []);
}

export function inOneLine(text: string): string {
  const unlinked = withoutComments(text)
    .replace(/\{@link(?:code|plain)?\s+([^}\s|]+)[^}]*\}/g, '`$1`')
    .replace(/\[([^\]\n]*)\]\([^)\n]*\)|\*\*/g, '$1');
  return plainLine(unlinked).trim();
}

function passagesIn(all: Block[], source: string, outer: string[]): NotePassage[] {
  const blocks = all.filter(({ type }) => type !== 'code');
  const wordsOf = (block: Block): string =>
    block.type === 'item'
      ? block.children.flatMap((child) => (child.type === 'code' ? [] : wordsOf(child))).join(' ')
      : (asRename(block, source) ?? inOneLine(block.content || source.slice(block.start, block.end)));
  let titles: Block[] = [];
  let introduction: Block[] = [];

  return blocks.flatMap((block, index) => {
    if (block.type === 'heading') [titles, introduction] = [titles.filter(({ level }) => level < block.level), []];
    const above = [...outer, ...[...titles, ...introduction].map(wordsOf)];
    const isListed = block.type === 'item' || block.type === 'row';
    if (block.type === 'heading') titles.push(block);
    else if (!isListed) introduction = [block];

    const next = blocks[index + 1];
    const after = isListed ? blocks.find(({ type }, place) => place > index && type !== block.type) : next;
    const words = after && after.type !== 'heading' ? wordsOf(after) : '';
    const remark = WARNING.test(words) || (!isListed && REFERS_BACK.test(words)) ? ` ${words}` : '';
    const [lead, ...nested] = block.children;
    const inner = lead ? passagesIn(nested, source, [...above, wordsOf(lead)]) : [];
    const isOnlyTitle = lead !== undefined && inner.length > 0 && /^[^`]*:$/.test(wordsOf(lead));
    const own = { text: wordsOf(isOnlyTitle ? lead : block), above };
    return [own, ...inner].map((passage) => ({ ...passage, text: passage.text + remark }));
  });
}

/** A row under titles such as "Before" and "After", with an arrow between its first two cells. */
function asRename(row: Block, source: string): string | null {
  if (row.type !== 'row') return null;
  const cellsOf = (line: string): string[] =>
    inOneLine(line)
      .replace(/^\||\|$/g, '')
      .split('|')
      .map((cell) => cell.trim());
  const rule = Math.max(
    source.lastIndexOf('-|', row.lineStart),
    source.lastIndexOf('- |', row.lineStart),
    source.lastIndexOf('-: |', row.lineStart),
  );
  const titlesEnd = source.lastIndexOf('\n', rule);
  const [left = '', right = ''] = cellsOf(source.slice(source.lastIndexOf('\n', titlesEnd - 1) + 1, titlesEnd));
  const [old, now, ...remarks] = cellsOf(source.slice(row.lineStart, row.end));
  const isRename = OLD_TITLE.test(left) && NEW_TITLE.test(right) && old?.startsWith('`') && now?.startsWith('`');
  return isRename ? [`${old} → ${now}`, ...remarks].join(' ').trim() : null;
}
