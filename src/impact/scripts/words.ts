import { posix } from 'node:path';
import { isCompatible } from '../configs/versions.ts';
import type { Sides } from '../job.ts';
import type { ScriptOutcome } from './outcome.ts';
import { type Found, type ToolProgram, keysOf } from './program.ts';
import { ANY_COMMAND, type Table } from './tables.ts';

export interface Call {
  programs: Sides<ToolProgram>;
  bin: string;
  words: string[];
  /** Whether other packages handle some of its arguments. They are checked too. */
  isShared: boolean;
  /** Whether a word names a file or a folder of the project. */
  isPath(word: string): boolean;
}

export interface Judged {
  index: number;
  /** The flag or the subcommand, where the word is one. */
  name?: string;
  outcome: ScriptOutcome;
}

const FLAG = /^((?:--\w|-[A-Za-z])[\w-]*)(\.[\w.-]+)?(?:=([^]*))?$/;
const BARE_WORD = /^[a-z][\w:-]*$/;
const DEMANDS_COMMAND = /(?<!this|self)\.demandCommand\((?!0)/;
const SAYS_GONE = /no longer|removed|replaced|renamed/i;
const TAKES_PATHS_LITERALLY = /--no-?glob\b[^\n\\]*\(default\)/;
/** Fewer words in common can be chance. */
const FEWEST_SHARED = 2;
const NEARLY_ALL = 0.75;

/** Checks each word of a command against both versions of its program. */
export function judgeWords(call: Call): Judged[] {
  const { words, programs, isPath } = call;
  const judged: Judged[] = [];
  const subcommands: string[] = [];
  let hasOperand = false;
  let hasScript = false;
  const isAfterFlag = (index: number): boolean => /^-[^=]*$/.test(words[index - 1] ?? '');
  const isSubcommand = (index: number): boolean => {
    const word = words[index] ?? '';
    const isValue =
      isAfterFlag(index) &&
      (subcommands.length > 0 || words.some((_, later) => later > index && !isAfterFlag(later) && isSubcommand(later)));
    return !isValue && BARE_WORD.test(word) && holdersOf(programs.before, [word], []).length > 0;
  };
  for (const [index, word] of words.entries()) {
    if (word === '--') break;
    const [, flag, keys = '', joined] = FLAG.exec(word) ?? [];
    const followsFlag = isAfterFlag(index);
    if (flag) {
      // After a script of the project, flags that the tool does not know belong to that script.
      if (hasScript && !programs.before.mentions(flag) && isReadable(programs.before)) continue;
      const value = joined ?? words[index + 1];
      const values = [...keys.split('.'), value ?? ''].filter(
        (one) => one.length > 2 && BARE_WORD.test(one) && !isPath(one),
      );
      const outcome = judgeFlag(call, flag, subcommands, value) ?? judgeValues(call, flag, values);
      judged.push({ index, name: flag, outcome });
    } else if (/^--?[^\d]/.test(word)) judged.push({ index, outcome: { doubt: `No table can list ${word}.` } });
    else if (!hasOperand && isSubcommand(index)) {
      const outcome = judgeWord(call, word, [word], []);
      // After a flag it may be a value, and after a subcommand an operand.
      const isSure = !followsFlag && subcommands.length === 0;
      judged.push({
        index,
        name: word,
        outcome: !isSure && outcome && 'level' in outcome ? { ...outcome, level: 'possible' } : outcome,
      });
      subcommands.push(word);
    } else if (!followsFlag) {
      const mayBeCommand = !hasOperand && BARE_WORD.test(word) && !isPath(word);
      if (/^\$\{?[A-Za-z]\w*\}?$|^__+$/.test(word))
        judged.push({ index, outcome: { doubt: 'Some of its arguments are only known when it runs.' } });
      else if (word.includes('*')) judged.push({ index, outcome: judgePattern(call) });
      else if (mayBeCommand) judged.push({ index, name: word, outcome: judgeOperand(call, word) });
      hasOperand = true;
      hasScript ||= /\.[cm]?[jt]sx?$/.test(word);
    }
  }
  const { before, after } = programs;
  if (subcommands.length > 0 || !after.has(DEMANDS_COMMAND) || before.has(DEMANDS_COMMAND)) return judged;
  return [...judged, { index: -1, outcome: { doubt: `${after.home.label} may now ask for a subcommand.` } }];
}

function judgeFlag(call: Call, flag: string, subcommands: string[], value: string | undefined): ScriptOutcome {
  const { before, after } = call.programs;
  const plain = flag.replace(/^--no-/, '--');
  const isHeld = (spellings: string[]): boolean =>
    [before, after].some((program) => holdersOf(program, spellings, subcommands).length > 0);
  // If today's version declares `--no-x` explicitly, declaring only `--x` may not be enough.
  const [hadNegation, hasNegation] = [before, after].map(
    (program) => flag !== plain && holdersOf(program, [flag], subcommands).some(isListed),
  );
  if (hadNegation && !hasNegation && holdersOf(after, [plain], subcommands).length > 0)
    return { doubt: `${after.home.label} lists ${plain}, and no longer ${flag}.` };
  const spellings = [[flag, plain], keysOf(plain).map((key) => `--${key}`)].find(isHeld);
  if (spellings)
    return judgeWord(call, flag, spellings, subcommands) ?? judgeChoice(call, flag, spellings, subcommands, value);
  const letters = (/^-[A-Za-z]{2,}$/.test(flag) && flag.match(/\w/g)?.map((letter) => `-${letter}`)) || [];
  if (letters.length === 0 || !letters.every((letter) => isHeld([letter])))
    return judgeWord(call, flag, [flag, plain], subcommands);
  return letters.map((letter) => judgeWord(call, letter, [letter], subcommands)).find(Boolean) ?? null;
}

function judgeWord(call: Call, word: string, spellings: string[], subcommands: string[]): ScriptOutcome {
  const { before, after } = call.programs;
  const [was, now] = [before.home.label, after.home.label];
  const isFlag = word.startsWith('-');
  // If long files name a flag less often than today, a table in one of them may have dropped it. A subcommand is an
  // everyday word, so its count says nothing.
  const readsAll = isFlag && after.countInLongFiles(spellings) < before.countInLongFiles(spellings);
  const old = holdersOf(before, spellings, subcommands, readsAll);
  const fresh = holdersOf(after, spellings, subcommands, readsAll);
  const isInRange = isCompatible(before.home.mounted.version, after.home.mounted.version);
  const found = (isProved: boolean, proof: string, throws?: string): ScriptOutcome => ({
    level: isProved ? 'breaking' : 'possible',
    change: { kind: isFlag ? 'flag-removed' : 'command-removed', name: word, owner: call.bin, throws },
    proof,
  });

  const [refusal] = old.length === 0 ? [] : after.refusalsOf(word);
  if (refusal && before.refusalsOf(word).length === 0) {
    const { message, isKey, file, statement } = refusal;
    const isProved = SAYS_GONE.test(message) ? !isKey || message.includes(word) : !isKey && !fresh.some(isListed);
    if (isProved || !isKey || !fresh.some(isListed))
      return found(
        isProved,
        `${was} takes ${word}. ${now} ends with an error for it, in ${file}: ${message || statement}`,
        message,
      );
  }

  // Only the strongest evidence counts, because a removed flag's name often survives in messages and config keys.
  const best = old.some(isListed) ? old.filter(isListed) : old;
  const heirs = best.flatMap((table) => heirOf(table, after, subcommands) ?? []);
  const lost = heirs.find(({ words }) => !spellings.some((one) => words.has(one)));
  const accepting = old.some(isListed) ? fresh.filter(({ kind }) => kind !== 'read') : fresh;
  const [first] = accepting;
  if (first && accepting.every(({ condition }) => condition !== undefined && condition === first.condition)) {
    const proof = `${now} declares ${word} only where \`${first.condition}\`, in ${first.file}.`;
    return isInRange && old.some(({ condition }) => condition === first.condition) ? null : found(false, proof);
  }
  if (first && !lost && (old.length > 0 || fresh.some(isListed)) && meansTheSame(word, old, fresh)) return null;
  if (lost && accepting.length === 0 && !(isFlag && spellings.some((one) => after.mayTake(one, lost.file)))) {
    const proof = `${was} lists ${word} in ${best[0]?.file}. The same list of ${now}, in ${lost.file}, lacks it`;
    if (isFlag && isListed(lost) && after.refusesUnknown(lost.file))
      return found(true, `${proof}, and unknown flags are refused.`);
    return found(
      !isFlag && lost.kind === 'declared' && !lost.words.has(ANY_COMMAND) && !after.quotes(word),
      `${proof}.`,
    );
  }
  if (isFlag && !first && !lost && after.hasInParts(word, subcommands)) return null;
  if (!first && before.mentions(word) && !after.mentions(word, true))
    return found(false, `The code of ${was} names ${word}, and that of ${now} does not.`);
  if (isInRange && !lost && isKept(call, word)) return null;
  return {
    doubt: `The files of ${now} neither accept nor refuse ${word}.`,
    isFamiliar: !lost && isReadable(after) && after.mentions(word, true),
  };
}

/**
 * The fallback if no table was understood: the new code still quotes the word, or mentions it at least as often as
 * today's.
 */
function isKept({ programs: { before, after }, isShared }: Call, word: string): boolean {
  if (before.quotes(word)) return after.quotes(word);
  const today = before.countOf(word);
  return (today > 0 || isShared) && after.countOf(word) >= today;
}

function isListed({ kind }: Found): boolean {
  return kind === 'declared' || kind === 'compared';
}

/** A letter can pass to another option. */
function meansTheSame(word: string, old: Found[], fresh: Found[]): boolean {
  const [was = [], now = []] = [old, fresh].map((tables) =>
    tables.flatMap(({ words }) => words.get(word)?.names ?? []).filter((name) => name.startsWith('--')),
  );
  return (
    !/^-\w$/.test(word) ||
    now.length === 0 ||
    was.some((name) => now.includes(name)) ||
    (was.length === 0 && !old.some(({ kind }) => kind === 'declared'))
  );
}

function judgeChoice(
  { programs }: Call,
  flag: string,
  spellings: string[],
  subcommands: string[],
  value?: string,
): ScriptOutcome {
  const [old = [], fresh = []] = [programs.before, programs.after].map((program) =>
    holdersOf(program, spellings, subcommands)
      .filter(({ kind }) => kind === 'declared')
      .map(({ words }) => spellings.map((one) => words.get(one)?.choices).find(Boolean)),
  );
  if (value === undefined || !old.some((choices) => choices?.includes(value))) return null;
  if (fresh.length === 0 || !fresh.every((choices) => choices && !choices.includes(value))) return null;
  const proof = `${programs.after.home.label} takes only ${fresh[0]?.join(', ')} for ${flag}.`;
  return { level: 'breaking', change: { kind: 'setting-refused', name: flag, value }, proof };
}

function judgeValues({ programs: { before, after } }: Call, flag: string, values: string[]): ScriptOutcome {
  // A reporter or a formatter is often a file with that name.
  const isFileLost = (value: string): boolean => {
    const [old, fresh] = [before, after].map(({ stems }) => stems.find((stem) => posix.basename(stem) === value));
    return old !== undefined && !fresh && after.stems.some((stem) => posix.dirname(stem) === posix.dirname(old));
  };
  const value = values.find((one) => isFileLost(one) || (before.quotes(one) && !after.mentions(one, true)));
  if (value === undefined) return null;
  const proof = `${before.home.label} has a ${isFileLost(value) ? 'file' : 'string'} named ${value}, and ${after.home.label} has none.`;
  return { level: 'possible', change: { kind: 'setting-refused', name: flag, value }, proof };
}

/** The shell does not expand quoted globs, or any glob on Windows, so the tool has to. */
function judgePattern({ programs: { before, after }, words }: Call): ScriptOutcome {
  if (words.includes('--glob') || !after.has(TAKES_PATHS_LITERALLY) || before.has(TAKES_PATHS_LITERALLY)) return null;
  const proof = `The help of ${after.home.label} makes --no-glob the default, so it no longer expands this pattern itself.`;
  return { level: 'possible', change: { kind: 'default-changed', name: '--glob', was: 'on', now: 'off' }, proof };
}

/** A word in a subcommand's place, which no table lists. */
function judgeOperand(call: Call, word: string): ScriptOutcome {
  const { before, after } = call.programs;
  const isPlain =
    !before.quotes(word) &&
    !before.stems.some((stem) => stem.endsWith(`/${word}`)) &&
    isReadable(before) &&
    isReadable(after);
  return isPlain ? null : judgeWord(call, word, [word], []);
}

/** Whether the program's flags can be read at all. They can't if it only launches a native binary. */
function isReadable(program: ToolProgram): boolean {
  const hasFlags = ({ words }: Table): boolean => [...words.keys()].filter((word) => word.startsWith('--')).length > 3;
  return program.tablesNear(['--help', '--version', '--config'], hasFlags).some(hasFlags);
}

/** The tables that list a word. Without `readsAll`, long files are skipped once a shorter one declares it. */
function holdersOf(
  program: ToolProgram,
  spellings: string[],
  subcommands: string[],
  readsAll: boolean = false,
): Found[] {
  const holds = (table: Table): boolean => applies(table, subcommands) && spellings.some((one) => table.words.has(one));
  const isPlain = (table: Table): boolean => table.kind === 'declared' && table.condition === undefined;
  return program.tablesNear(spellings, (table) => !readsAll && isPlain(table) && holds(table)).filter(holds);
}

function applies({ owners }: Table, subcommands: string[]): boolean {
  return !owners || owners.some((name) => (subcommands.length > 0 ? subcommands.includes(name) : name === ANY_COMMAND));
}

/** The table of the new version that has most of an old table's words. */
function heirOf(table: Found, after: ToolProgram, subcommands: string[]): Found | undefined {
  const words = [...table.words.keys()];
  const shared = (other: Table): number => words.filter((word) => other.words.has(word)).length;
  const isLike = (other: Table): boolean => other.kind === table.kind && applies(other, subcommands);
  const longest = words.toSorted((left, right) => right.length - left.length).slice(0, 8);
  const [heir] = after
    .tablesNear(longest, (other) => isLike(other) && shared(other) >= words.length * NEARLY_ALL)
    .filter(isLike)
    .sort((left, right) => shared(right) - shared(left));
  return heir && shared(heir) >= Math.max(FEWEST_SHARED, words.length / 2) ? heir : undefined;
}
