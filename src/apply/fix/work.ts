import { RecordCache } from '../../host/cache.ts';
import { buildIdentity } from '../../host/own-version.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Change } from '../../impact/change.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Clues } from './clues.ts';
import { statementsIn } from './evidence/own-words.ts';
import { mentions } from './evidence/rename-wording.ts';
import { declared, signaturesOf } from './evidence/signatures.ts';
import { type Statement, adviceOn, codemodFor, wordsOn } from './evidence/successors.ts';
import type { Suggestion } from './fix.schema.ts';
import { ownersOf } from './menders/spot.ts';

/** What someone needs to mend a finding by hand. */
export interface Work {
  finding: string;
  /** Its declaration or signatures in each version. */
  before: string | null;
  after: string | null;
  /** The maintainers' words on that name, and the command of a codemod that they name. One quotation to a line. */
  guidance: string | null;
}

const MOST_SIGNATURES = 3;
/** In lines. */
const LONGEST_NOTE = 16;
/** These name no export or member, so a definition with the same name would be something else. */
const NOT_IN_CODE: Change['kind'][] = ['release-note', 'dependency-missing', 'command-removed'];
const ABOUT_LOADING = /\b(?:ESM|ES modules?|CommonJS|CJS|require|(?:im|ex)port\w*)\b/i;

/** Finding a name's signatures parses much of both versions. */
const stored = new RecordCache<Work>('work-1');

export async function workOn(findings: Finding[], { changes }: Pick<Answer, 'changes'>, clues: Clues): Promise<Work[]> {
  await clues.lookBack(findings);
  const grounds = [buildIdentity(), clues.digest()];
  const all: Work[] = [];
  for (const finding of findings) {
    const change = changes.get(finding.id);
    // The lines are left out, so that an edit of the source keeps it.
    const key = JSON.stringify([grounds, { ...finding, sites: finding.sites[0]?.file }, change]);
    const known = await stored.get(key);
    const work = known ?? (await workFor(finding, change, clues));
    if (!known && clues.areLasting()) await stored.set(key, work);
    all.push(work);
  }
  return all;
}

async function workFor(finding: Finding, change: Change | undefined, clues: Clues): Promise<Work> {
  // A member that only waits behind a promise has not changed, so words on its name would be about other things.
  const isBehindPromise = change?.kind === 'member-removed' && change.now === 'behind-promise';
  const name = change && !isBehindPromise ? nameIn(change) : '';
  // A function that is named like its package says nothing of how the package is loaded.
  const isAboutLoading = change?.kind.startsWith('module-') === true && name === finding.package;
  const [site] = change && !isAboutLoading && !NOT_IN_CODE.includes(change.kind) ? finding.sites : [];
  const versions = site ? await clues.versionsOf(finding.package, site.file) : null;
  const definitionsIn = (side: 'before' | 'after'): Parameters<typeof signaturesOf>[0] =>
    versions && change ? versions[side].code.on(ownersOf({ change }), name) : [];
  const signatureIn = (side: 'before' | 'after'): string | null => {
    const isGone = side === 'after' && change?.kind.endsWith('-removed');
    const all = versions && !isGone ? declared(signaturesOf(definitionsIn(side), versions[side].code)) : [];
    return (
      finding.declaration?.[side] ??
      (all
        .slice(0, MOST_SIGNATURES)
        .map(({ text }) => text)
        .join('\n') ||
        null)
    );
  };
  // An error is about the call that throws it, whatever it names.
  const thrown = change && 'throws' in change && change.throws;
  const notes = statementsOn(finding, change, clues).map((one) =>
    one.text === thrown ? { ...one, symbol: name } : one,
  );
  const statements = [...notes, ...(versions && name ? statementsIn(name, definitionsIn('before'), versions) : [])];
  const owners = change ? ownersOf({ change }) : [];
  const note = finding.note?.evidenceRef ? [`"${excerptOf(finding.note.text, name)}"`] : [];
  // A lead from a note is about that note. Others that have the same word are about other things.
  const onName = change?.kind === 'release-note' ? [] : wordsOn(name, owners, statements, receiverIn(change));
  const words = onName.filter((text) => !isAboutLoading || ABOUT_LOADING.test(text));
  const said = [...words, ...note.filter((text) => !words.some((one) => one.includes(text)))];
  const codemod = finding.level === 'breaking' ? codemodFor(name, notes) : undefined;
  const guidance = [...said.slice(0, 3), ...(codemod ? [codemod] : [])].join('\n') || null;
  return { finding: finding.id, before: signatureIn('before'), after: signatureIn('after'), guidance };
}

/** A note can be a whole release. Of a long one, the lines with the name say what matters here. */
function excerptOf(note: string, name: string): string {
  const lines = note.split('\n');
  if (lines.length <= LONGEST_NOTE) return note;
  const named = lines.filter((line) => name !== '' && mentions(line, name));
  return `${(named.length > 0 ? named : lines).slice(0, LONGEST_NOTE).join('\n').trim()} …`;
}

/** For the findings that are left. A plain rename is among them where its edit failed the check. */
export function suggestionsFor(findings: Finding[], { changes }: Answer, clues: Clues): Suggestion[] {
  return findings.flatMap((finding) => {
    const { successors, suggestions } = adviceOn(
      finding.symbol ?? '',
      statementsOn(finding, changes.get(finding.id), clues),
    );
    return [...successors.map(({ evidence }) => evidence), ...suggestions].map((text) => ({
      finding: finding.id,
      text,
    }));
  });
}

/** The notes on a finding's package, after the old declaration's tag and the message of a stub that only throws. */
export function statementsOn(
  { note, symbol, package: target }: Finding,
  change: Change | undefined,
  clues: Clues,
): Statement[] {
  const throws = change && 'throws' in change && change.throws;
  const hasTag = note?.evidenceRef === null;
  return [
    ...(hasTag ? [{ text: note.text, source: 'its @deprecated tag', symbol }] : []),
    ...(throws ? [{ text: throws, source: 'its own error', symbol: null }] : []),
    // Another tag on that name repeats its own, or is about a namesake.
    ...clues.statementsOn(target).filter((one) => !hasTag || symbol === null || one.symbol !== symbol),
  ];
}

/** The word that the project writes: a key without those above it, a rule without its plugin, and a prop as code has it. */
export function nameIn({ kind, name }: Change): string {
  if (kind === 'markup-removed') return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  return (kind.startsWith('module-') ? name : name?.split(kind === 'setting-refused' ? /[./]/ : '.').at(-1)) ?? '';
}

/** What the project calls a method on, where the call and not the method is what fails. */
function receiverIn(change: Change | undefined): string | undefined {
  return change?.kind === 'call-throws' ? change.path.split('.').at(-2) : undefined;
}
