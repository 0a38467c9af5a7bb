import gte from 'semver/functions/gte.js';
import valid from 'semver/functions/valid.js';
import type { BreakingNote } from '../../evidence/evidence.ts';
import { headlineOf } from '../../evidence/text/wording.ts';
import { sortedUnique, uniqueBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { plainLine } from '../../host/plain-text.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { SymbolUse } from '../../usage/usage-index.ts';
import type { Finding, Site } from '../findings.schema.ts';
import { onePerLine } from '../findings.ts';
import { type Reach, lineOf } from '../job.ts';
import { type Mention, mentionsIn, mentionsMember, mentionsPath } from './mentions.ts';
import { WrittenUses } from './written-uses.ts';

export interface NoteInputs {
  notes: BreakingNote[];
  targets: Target[];
  uses: SymbolUse[];
  reaches: Reach[];
  workspaceOf(file: string): string;
  textOf(file: string): string;
}

interface Match extends Site {
  name: string;
}

const SUMMARY_LENGTH = 120;

/**
 * Holds each breaking note against what the source uses. A note about a proved break joins that finding; any other
 * match is a lead; and a note that matches nothing is kept, as not impacted.
 */
export function withNotes(findings: Finding[], inputs: NoteInputs): Finding[] {
  const source = new WrittenUses(inputs.textOf);
  const all = findings.map((finding) => ({ ...finding }));
  const proved = all.filter(({ level }) => level === 'breaking');
  const broken = new Set(proved.flatMap(({ sites }) => sites.map(lineOf)));
  for (const note of uniqueBy(inputs.notes, idOf)) {
    // In prose, a package's own name is not the export of that name.
    const mentions = mentionsIn(note.text).filter(
      ({ isCode, parts }) => isCode || parts[0]?.toLowerCase() !== note.package,
    );
    const explained = proved.filter(
      ({ package: name, symbol }) =>
        name === note.package && symbol !== 'default' && mentions.some(({ parts }) => parts.at(-1) === symbol),
    );
    for (const finding of explained) finding.note ??= quotationOf(note);
    const unexplained = mentions.filter(({ parts }) => !explained.some(({ symbol }) => symbol === parts.at(-1)));
    const matches = matchesOf(note, unexplained, inputs, source);
    const open = matches.filter((match) => !broken.has(lineOf(match)));
    if (open.length > 0 || explained.length === 0) all.push(leadOf(note, open.length > 0 ? open : matches, inputs));
  }
  return all;
}

function matchesOf(note: BreakingNote, mentions: Mention[], inputs: NoteInputs, source: WrittenUses): Match[] {
  const { uses, reaches, targets, workspaceOf } = inputs;
  const ofUses = uses
    .filter(({ name, specifier }) => name === note.package && !specifier.endsWith('.json'))
    .flatMap(({ symbol, memberPath, ...site }): Match[] => {
      // A default or a whole module has no name of its own, and its members do.
      const isNamed = symbol !== '*' && symbol !== 'default';
      const path = isNamed ? [symbol, ...memberPath] : memberPath;
      const isAbout = (mention: Mention): boolean =>
        isNamed
          ? mentionsPath(mention, path, () => source.isCalled(site))
          : path.some((name, index) => mentionsMember(mention, name, [path[index - 1] ?? note.package]));
      return mentions.some((one) => isAbout(one) && source.meets(one, site)) ? [{ ...site, name: path.join('.') }] : [];
    });
  const ofReaches = reaches.filter((reach) => {
    const { target, name, owners, argumentCount } = reach;
    const isAbout = (one: Mention): boolean =>
      mentionsMember(one, name, owners) && (one.argumentCount ?? argumentCount) === argumentCount;
    return target === note.package && mentions.some((one) => isAbout(one) && source.meets(one, reach));
  });
  // Workspaces can start from different versions, and one that is already past the release has nothing to fear.
  const crosses = (workspace: string): boolean => {
    const own = targets.filter(({ name, workspaces }) => name === note.package && workspaces.includes(workspace));
    return own.length === 0 || own.some(({ from }) => !isPast(from, note.version));
  };
  return [...ofUses, ...ofReaches].filter(({ file }) => crosses(workspaceOf(file)));
}

function isPast(current: string, release: string | null): boolean {
  return valid(current) !== null && valid(release) !== null && gte(current, release ?? '');
}

function leadOf(note: BreakingNote, matches: Match[], { targets, workspaceOf }: NoteInputs): Finding {
  const sites = onePerLine(matches);
  const names = sortedUnique(matches.map(({ name }) => name));
  const line = plainLine(headlineOf(note.text) || note.text);
  const declaring = targets.filter(({ name }) => name === note.package).flatMap(({ workspaces }) => workspaces);
  const source = note.version === null ? 'A breaking note' : `A breaking note for ${note.version}`;
  return {
    id: idOf(note),
    package: note.package,
    workspaces: sortedUnique(sites.length > 0 ? sites.map(({ file }) => workspaceOf(file)) : declaring),
    level: 'possible',
    summary: line.length > SUMMARY_LENGTH ? `${line.slice(0, SUMMARY_LENGTH - 1)}…` : line,
    proof:
      sites.length > 0
        ? `${source} names ${names.join(', ')}, which this code uses.`
        : `${source} names nothing that this code was seen to use.`,
    impacted: sites.length > 0,
    sites,
    symbol: names[0] ?? null,
    declaration: null,
    note: quotationOf(note),
  };
}

function quotationOf({ evidenceRef, version, text }: BreakingNote): Finding['note'] {
  return { evidenceRef, version, text };
}

function idOf(note: BreakingNote): string {
  return stableId(note.package, 'note', note.version, note.text);
}
