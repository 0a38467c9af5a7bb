import { type Block, blocksOf, visibleText } from './markdown.ts';
import { headingLabelOf, isAboutUpgrading } from './labels.ts';
import { describesChange, isMarkedBreaking } from './wording.ts';

/** One thing that notes say: a bullet with what is nested in it, a paragraph, a table's row, or a titled topic. */
export interface NoteEntry {
  form: 'bullet' | 'paragraph' | 'topic';
  /** The titles above it, outermost first. */
  headings: string[];
  /** An exact part of the notes. */
  text: string;
}

interface Heading {
  level: number;
  title: string;
}

/** Above this length, a bullet that only introduces other bullets is their heading. */
const LONG_ENTRY = 500;
const LONGEST_LABEL = 60;
/** The titles that a guide repeats under each of its topics. */
const PART_OF_TOPIC = /^\W*(?:how to \w+|what to do|before|after|examples?|why|solution|migration|upgrad\w+)\W*$/i;
/** Below Markdown's six levels. */
const BOLD_LEVEL = 7;
const PLAIN_LEVEL = 8;

/** The text must have LF line endings. */
export function noteEntriesOf(text: string): NoteEntry[] {
  return entriesIn(blocksOf(text), text, []);
}

function entriesIn(blocks: Block[], text: string, outer: string[]): NoteEntry[] {
  const entries: NoteEntry[] = [];
  let open: Heading[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const heading = headingOf(block, blocks[index + 1]);
    if (heading) open = open.filter(({ level }) => level < heading.level);
    const headings = [...outer, ...open.map(({ title }) => title)];
    const last = heading ? endOfTopic(blocks, index, heading) : endOfEntry(blocks, index);

    if (last === null) open.push(...(heading ? [heading] : []));
    else if (block.type === 'item' && isGroup(block, text)) entries.push(...entriesOfGroup(block, text, headings));
    else {
      const form = heading ? 'topic' : block.type === 'paragraph' ? 'paragraph' : 'bullet';
      entries.push({ form, headings, text: text.slice(block.start, blocks[last]?.end) });
      index = last;
    }
  }
  return entries;
}

/** A heading, or a short paragraph that does the job of one. */
function headingOf({ type, level, content }: Block, next: Block | undefined): Heading | null {
  if (type === 'heading') return { level, title: visibleText(content) };
  if (type !== 'paragraph' || content.length > LONG_ENTRY || !next) return null;
  const title = visibleText(content);
  if (headingLabelOf(title) === null && /^\W*breaking/i.test(title)) return null;
  if (/^(\*\*|__)[^*\n]+\1:?$/.test(content)) return { level: BOLD_LEVEL, title };
  const introducesList = next.type === 'item' && title.endsWith(':');
  const isLabel =
    headingLabelOf(title) === null
      ? introducesList && !describesChange(title) && !isMarkedBreaking(title)
      : introducesList || (title.length <= LONGEST_LABEL && !/[.!]/.test(title));
  return isLabel ? { level: PLAIN_LEVEL, title } : null;
}

/** The last block of a topic: a heading that tells of one change, or that only prose follows. Else null. */
function endOfTopic(blocks: Block[], index: number, { level, title }: Heading): number | null {
  if (headingLabelOf(title) !== null || isAboutUpgrading(title) || /\d+\.\d+\.\d/.test(title.slice(0, 30))) return null;
  let last = index;
  const inner: Heading[] = [];
  for (; last + 1 < blocks.length; last++) {
    const next = headingOf(blocks[last + 1] as Block, blocks[last + 2]);
    if (next && (next.level <= level || headingLabelOf(next.title) === 'breaking')) break;
    if (next) inner.push(next);
  }
  if (inner.some((heading) => describesChange(heading.title) || headingLabelOf(heading.title) !== null)) return null;
  const body = blocks.slice(index + 1, last + 1);
  const subjects = inner.filter((heading) => heading.level < BOLD_LEVEL && !PART_OF_TOPIC.test(heading.title));
  if (subjects.length > 1) return null;
  const isProse = subjects.length === 0 && body[0]?.type === 'paragraph';
  return describesChange(title) || isMarkedBreaking(title) || (isProse && !body.some(({ type }) => type === 'item'))
    ? last
    : null;
}

/** An entry takes in the code after it, and a paragraph also the short list that it introduces. */
function endOfEntry(blocks: Block[], index: number): number | null {
  const first = blocks[index] as Block;
  if (first.type === 'code' || first.type === 'html') return null;
  let last = index;
  if (first.type === 'paragraph' && first.content.endsWith(':')) {
    while (blocks[last + 1]?.type === 'item') last++;
    if ((blocks[last]?.end ?? 0) - first.start > LONG_ENTRY) last = index;
  }
  while (blocks[last + 1]?.type === 'code' && first.children.length < 2) last++;
  return last;
}

/** Whether a bullet is only a title for the bullets in it. */
function isGroup({ children: [lead, second], start, end }: Block, text: string): boolean {
  if (!lead || second?.type !== 'item') return false;
  const title = visibleText(text.slice(lead.start, lead.end));
  if (title.length <= LONGEST_LABEL && headingLabelOf(title) !== null) return true;
  if (end - start > LONG_ENTRY && title.endsWith(':')) return true;
  return title.length <= LONGEST_LABEL && !title.includes('`') && !describesChange(title) && !isMarkedBreaking(title);
}

function entriesOfGroup({ children: [lead, ...rest] }: Block, text: string, headings: string[]): NoteEntry[] {
  return entriesIn(rest, text, [...headings, visibleText(text.slice(lead?.start, lead?.end))]);
}
