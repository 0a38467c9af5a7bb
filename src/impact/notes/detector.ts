import gte from 'semver/functions/gte.js';
import valid from 'semver/functions/valid.js';
import type { BreakingNote } from '../../evidence/evidence.ts';
import { lettersOf } from '../../evidence/text/changelog.ts';
import { sortedUnique } from '../../host/collections.ts';
import { readableText } from '../../project/readable-text.ts';
import { type Checked, type Detection, type Reach, type Symptom, lineOf } from '../detection.ts';
import type { Finding, Site } from '../findings.schema.ts';
import type { JobInputs } from '../jobs.ts';
import { type Mention, mentionsIn, mentionsMember, mentionsPath, mentionsWord, namesOfNewDefault } from './mentions.ts';
import { WrittenUses } from './written-uses.ts';

export interface NoteInputs extends JobInputs {
  /** What the other detectors found, and what they saw the source reach. */
  proved: Symptom[];
  reaches: Reach[];
  /** Undefined before those have run. */
  checked: Checked[] | undefined;
  workspaceOf(file: string): string;
}

const LONGEST_NICKNAME = 3;

interface Match extends Site {
  /** Null where the note touches this code because the code leaves something out. */
  name: string | null;
}

/**
 * Matches each breaking note against what the source uses. A note about a proved break is attached to that finding. Any
 * other match is a lead. A note that matches nothing is kept, and marked as not affecting the project.
 */
export function detectInNotes(notes: BreakingNote[], inputs: NoteInputs): Pick<Detection, 'symptoms'> {
  const source = new WrittenUses((file) => inputs.overlay.get(file) ?? readableText(inputs.project, file));
  const proved = inputs.proved.filter(({ level }) => level === 'breaking');
  const broken = new Set(proved.flatMap(({ sites }) => sites.map(lineOf)));
  const symptoms = notes.flatMap((note) => {
    // In prose, a package's own name is not the export of that name.
    const mentions = mentionsIn(note.text, note.heading).filter(
      ({ isCode, parts }) => isCode || parts[0]?.toLowerCase() !== note.package.split('/').at(-1),
    );
    const explained = proved.filter(
      ({ target, change: { name } }) =>
        target === note.package &&
        name !== 'default' &&
        (name?.startsWith('-')
          ? mentionsWord(note.text, name, [])
          : mentions.some(({ parts }) => parts.at(-1) === name)),
    );
    const unexplained = mentions.filter(({ parts }) => !explained.some(({ change }) => change.name === parts.at(-1)));
    const matches = matchesOf(note, unexplained, inputs, source);
    const open = matches.filter((match) => !broken.has(lineOf(match)));
    const lead = leadOf(note, open.length > 0 ? open : matches);
    const lost = open.length > 0 ? lostLiteralOf(note, unexplained, inputs.reaches) : undefined;
    return [
      ...explained.map((symptom) => ({ ...symptom, sites: [], note: quotationOf(note) })),
      ...(open.length > 0 || explained.length === 0 ? [lost === undefined ? lead : provedBy(lost, lead)] : []),
    ];
  });
  return { symptoms };
}

function matchesOf(note: BreakingNote, mentions: Mention[], inputs: NoteInputs, source: WrittenUses): Match[] {
  const { usage, reaches, upgrade, workspaceOf } = inputs;
  const holdsAt = (mention: Mention, site: Site, isImported: boolean = false): boolean =>
    source.meets(mention, site) && !isRefuted(mention, site, isImported, inputs);
  const ofUses = usage.uses
    .filter(({ name, specifier }) => name === note.package && !specifier.endsWith('.json'))
    .flatMap(({ symbol, memberPath, file, line, column, inMarkup }): Match[] => {
      const site: Site = { file, line, column, via: inMarkup ? 'template' : 'import' };
      // A default or a whole module has no name of its own, and its members do.
      const isNamed = symbol !== '*' && symbol !== 'default';
      const path = isNamed ? [symbol, ...memberPath] : memberPath;
      const isAbout = (mention: Mention): boolean =>
        isNamed
          ? mentionsPath(mention, path, () => source.isCalled(site)) && !isOfOtherOwner(mention, symbol, note.package)
          : path.some((name, index) => mentionsMember(mention, name, [path[index - 1] ?? note.package]));
      const isNamedHere = mentions.some((one) => isAbout(one) && holdsAt(one, site, one.parts.at(-1) === symbol));
      return isNamedHere && !source.isType(site) ? [{ ...site, name: path.join('.') }] : [];
    });
  const ofReaches = reaches.filter((reach) => {
    const { target, name, owners, argumentCount } = reach;
    // A flag, or a piece of a compiler's own syntax, is no name of JavaScript.
    if (reach.via === 'script' || (reach.via !== 'import' && owners.length === 0))
      return target === note.package && mentionsWord(note.text, name, owners) && !lacksPartner(note, reach, reaches);
    const isAbout = (one: Mention): boolean =>
      mentionsMember(one, name, owners) && (one.argumentCount ?? argumentCount) === argumentCount;
    return target === note.package && mentions.some((one) => isAbout(one) && holdsAt(one, reach));
  });
  // With its owner's name and its literal, a call is recognised even where its receiver could not be followed.
  const users = new Set(upgrade.targets.flatMap(({ name, workspaces }) => (name === note.package ? workspaces : [])));
  const matched = new Set([...ofUses, ...ofReaches].map(lineOf));
  const ofCalls = mentions.flatMap(({ parts, literal, isPlace }): Match[] => {
    const [owner, name] = parts.slice(-2);
    if (literal === undefined || name === undefined || isPlace) return [];
    return usage.files
      .flatMap(({ file, workspace }) => (users.has(workspace) ? source.callsPassing(literal, file) : []))
      .flatMap((call) =>
        call.name === name && call.owner === owner && !matched.has(lineOf(call)) ? { ...call, name } : [],
      );
  });
  // Workspaces can start from different versions, and a note does not concern one that is already past its release.
  const crosses = (workspace: string): boolean => {
    const own = upgrade.targets.filter(
      ({ name, workspaces }) => name === note.package && workspaces.includes(workspace),
    );
    return own.length === 0 || own.some(({ from }) => !isPast(from, note.version));
  };
  const named = [...ofUses, ...ofReaches, ...ofCalls];
  const takers = takersOfDefault(note, inputs, source).filter(({ file }) => !named.some((one) => one.file === file));
  return [...named, ...takers].filter(({ file }) => crosses(workspaceOf(file)));
}

/**
 * Whether a name that a note calls gone is still there. One that was renamed may now mean something else, unless it is
 * deprecated. So may one that every function has.
 */
function isRefuted(
  { fate, parts }: Mention,
  site: Site,
  isImported: boolean,
  { checked, proved }: NoteInputs,
): boolean {
  const name = parts.at(-1) ?? '';
  if (!fate || name in Function.prototype) return false;
  if (!checked) return true;
  const isDeprecation = ({ level, change, sites }: Symptom): boolean =>
    level === 'deprecated' && change.name === name && sites.some((one) => lineOf(one) === lineOf(site));
  const isFound = ({ works, file, line }: Checked): boolean =>
    works === name && file === site.file && (isImported || line === site.line);
  return fate === 'removed' ? checked.some(isFound) : proved.some(isDeprecation);
}

/** `list.sort()` is not the export `sort`, and `kit.sort()` is. A short name may be the package's nickname. */
function isOfOtherOwner({ parts }: Mention, exported: string, packageName: string): boolean {
  const owner = lettersOf(parts[parts.indexOf(exported) - 1] ?? '');
  const own = lettersOf(packageName);
  return owner.length > LONGEST_NICKNAME && !own.includes(owner) && !owner.includes(own);
}

/** Whether a note is about using flags together, and a command has only one of them. */
function lacksPartner({ text }: BreakingNote, flag: Reach, reaches: Reach[]): boolean {
  if (flag.via !== 'script' || !/\b(?:mutually exclusive|use both|used? together)\b/i.test(text)) return false;
  const beside = reaches.filter((one) => lineOf(one) === lineOf(flag) && one.name !== flag.name);
  const partners = text.match(/(?<![\w-])--[a-z][\w-]+/g)?.filter((one) => one !== flag.name) ?? [];
  return partners.length > 0 && !beside.some(({ name }) => partners.includes(name));
}

/** The calls that set the package up, where a note tells of a new default for something that their file doesn't set. */
function takersOfDefault(note: BreakingNote, { usage }: NoteInputs, source: WrittenUses): Match[] {
  const names = namesOfNewDefault(note.text, note.package);
  if (!names) return [];
  return usage.uses.flatMap(({ name, symbol, memberPath, file, line, column }): Match[] => {
    if (name !== note.package) return [];
    const site: Site = { file, line, column, via: 'import' };
    const [called, ...members] = symbol === '*' || symbol === 'default' ? memberPath : [symbol, ...memberPath];
    const setsUp =
      called === undefined ||
      /^(?:create|configure|init)/.test(called) ||
      (source.isConstructed(site) && !/(?:Error|Exception)$/.test(called));
    const isSet = names.slice(0, 1).some((one) => source.hasText(file, one));
    return setsUp && members.length === 0 && source.isCalled(site) && !isSet ? [{ ...site, name: null }] : [];
  });
}

/** The string that a note is wholly about, where the code confirms that it has lost its meaning. */
function lostLiteralOf(note: BreakingNote, mentions: Mention[], reaches: Reach[]): string | undefined {
  const literal = mentions[0]?.literal ?? '';
  const isLost = ({ target, name, lostLiterals }: Reach): boolean =>
    target === note.package &&
    lostLiterals?.includes(literal) === true &&
    mentions.some(({ parts }) => parts.at(-1) === name);
  const named = mentions.filter(({ isCode }) => isCode);
  return named.every((one) => one.literal === literal) && reaches.some(isLost) ? literal : undefined;
}

function provedBy(literal: string, lead: Symptom): Symptom {
  const proof = `${lead.proof} Today's code tests for '${literal}', and the new version's code has that string nowhere.`;
  return { ...lead, level: 'breaking', proof };
}

function isPast(current: string, release: string | null): boolean {
  return valid(current) !== null && valid(release) !== null && gte(current, release ?? '');
}

function leadOf(note: BreakingNote, matches: Match[]): Symptom {
  const names = sortedUnique(matches.flatMap(({ name }) => name ?? []));
  const source = note.version === null ? 'A breaking note' : `A breaking note for ${note.version}`;
  return {
    target: note.package,
    level: 'possible',
    basis: 'notes',
    change: { kind: 'release-note', name: names[0] ?? null, version: note.version, text: note.text },
    proof:
      names.length > 0
        ? `${source} names ${names.join(', ')}, which this code uses.`
        : matches.length > 0
          ? `${source} tells of a new default, which applies here unless this call overrides it.`
          : `${source} names nothing that this code was seen to use.`,
    sites: matches.map(({ file, line, column, endLine, endColumn, via }) => ({
      file,
      line,
      column,
      endLine,
      endColumn,
      via,
    })),
    note: quotationOf(note),
  };
}

function quotationOf({ evidenceRef, version, text }: BreakingNote): Finding['note'] {
  return { evidenceRef, version, text };
}
