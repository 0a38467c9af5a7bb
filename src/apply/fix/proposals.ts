import { setImmediate } from 'node:timers/promises';
import { groupBy, remembered, sortedBy, uniqueBy } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { sourceLines, withoutBom } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Change } from '../../impact/change.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import { Bystanders } from './bystanders.ts';
import type { Clues } from './clues.ts';
import { type Definition, implementationOf } from './evidence/definitions.ts';
import { awaitTwins } from './menders/async-twins.ts';
import { unpackParameters } from './menders/callbacks.ts';
import { mendCalls } from './menders/calls.ts';
import { importLater } from './menders/es-modules.ts';
import { followExamples } from './menders/examples.ts';
import { callFactories } from './menders/factories.ts';
import { inlineWrappers } from './menders/inlining.ts';
import { expandShorthands, renameLiterals } from './menders/literals.ts';
import { importDefault, importMembers, listMembers } from './menders/members.ts';
import { freeMethods, passReceivers } from './menders/methods.ts';
import { moveImports, respecify } from './menders/modules.ts';
import { renameMembers, renameWords } from './menders/names.ts';
import { lengthenCalls } from './menders/overloads.ts';
import { keepNullable, narrowLiterals } from './menders/own-declarations.ts';
import { throughPartingReleases } from './menders/parting-releases.ts';
import { callOnExports, changeHolders, importHolders, skipHolders } from './menders/relocations.ts';
import type { Draft, Mender, Spot } from './menders/spot.ts';
import { switchOn } from './menders/switches.ts';
import { keepTypeDefaults, qualifyTypes, recountTypeArguments, unqualifyTypes } from './menders/type-references.ts';
import {
  assertTypes,
  declareTypes,
  dropResults,
  importGlobals,
  importNamespaces,
  inlineAliases,
} from './menders/types.ts';
import { assignSetters, borrowMethods, readValues, swapAccessors } from './menders/values.ts';
import type { Repair } from './repair.schema.ts';
import { collide, combined, withRepairs } from './repairs.ts';
import { type SourceFile, childOf, parseSource, spliced } from './syntax/source-file.ts';
import { isHidden, undeclaredIn, withSemicolons } from './syntax/surroundings.ts';
import { type NameUse, membersAt, useOf } from './syntax/uses.ts';
import { nameIn } from './work.ts';

/** A repair that has not been checked yet. Its standing is the best that it can get. */
export interface Proposal extends Omit<Repair, 'id'> {
  /** Where its finding shows, if that is in another file. `lines` are then those that it edits. */
  foundAt?: Pick<Repair, 'file' | 'lines'>;
}

const FOR_NAMES = [
  renameMembers,
  moveImports,
  renameWords,
  importMembers,
  inlineWrappers,
  inlineAliases,
  importDefault,
  callOnExports,
  changeHolders,
  skipHolders,
  importHolders,
  freeMethods,
  callFactories,
  passReceivers,
  followExamples,
  awaitTwins,
  qualifyTypes,
  declareTypes,
];
const FOR_CALLS = [mendCalls, followExamples];

/** What can mend each kind of change, in the order in which it is tried. */
const MENDERS: Partial<Record<Change['kind'], Mender[]>> = {
  'module-unloadable': [moveImports, respecify, importMembers, importLater],
  'module-format': [moveImports, importDefault, importLater],
  'types-missing': [moveImports],
  'export-removed': [listMembers, ...FOR_NAMES, importLater],
  'member-removed': [
    ...FOR_NAMES,
    mendCalls,
    readValues,
    swapAccessors,
    assignSetters,
    borrowMethods,
    unpackParameters,
    importNamespaces,
  ],
  'global-removed': [importGlobals],
  'not-callable': [mendCalls, readValues, ...FOR_NAMES, importLater],
  'call-throws': [...FOR_NAMES, mendCalls, renameLiterals, expandShorthands],
  'type-changed': [
    unqualifyTypes,
    ...FOR_CALLS,
    lengthenCalls,
    unpackParameters,
    moveImports,
    callFactories,
    skipHolders,
    renameLiterals,
    expandShorthands,
    recountTypeArguments,
    keepTypeDefaults,
    dropResults,
    narrowLiterals,
    keepNullable,
    assertTypes,
  ],
  'argument-changed': FOR_CALLS,
  'result-changed': FOR_CALLS,
  'behaviour-changed': [switchOn, ...FOR_CALLS],
  'option-removed': [renameWords, followExamples, lengthenCalls],
  'markup-removed': [renameWords],
  'setting-refused': [renameWords],
  'flag-removed': [renameWords],
  'command-removed': [renameWords],
  deprecated: [renameMembers, moveImports, renameWords, inlineWrappers],
};

/** These kinds are only leads if a package ignores unknown input. Its code and notes can still prove an edit right. */
const SURE_LEADS: Change['kind'][] = [
  'option-removed',
  'markup-removed',
  'setting-refused',
  'flag-removed',
  'argument-changed',
  'result-changed',
  'type-changed',
];
const MOST_ALTERNATIVES = 4;

/** What has the findings that an edit is looked for in. */
export type Findings = Pick<Answer, 'findings' | 'changes'> & { usage: Pick<Answer['usage'], 'files'> };

/**
 * A function that gives the ways to mend a finding, likeliest first. With `needsOne` it edits no other file, and stops
 * looking once each line has an edit without a doubt.
 */
export function proposer(
  clues: Clues,
  read: (path: string) => TextFile | null,
  needsOne: boolean = false,
): (finding: Finding, answer: Findings) => Promise<Proposal[]> {
  const originals = new Map<string, TextFile>();
  const files = new Map<string, SourceFile | null>();
  const open = (path: string): SourceFile | null =>
    remembered(files, path, () => {
      const original = read(path);
      if (original) originals.set(path, original);
      return original && parseSource(path, withoutBom(original.text));
    });

  let bystanders: Bystanders | undefined;

  async function propose(finding: Finding, { findings, changes, usage }: Findings): Promise<Proposal[]> {
    const change = changes.get(finding.id);
    // Jest compiles every form of import to `require`, so only its config can mend that.
    const isJests = change?.kind === 'module-format' && change.now === 'not-for-jest';
    const menders = change && !isJests ? MENDERS[change.kind] : undefined;
    const others = (bystanders ??= new Bystanders(
      usage.files.map(({ file }) => file),
      read,
    ));
    const openImport: Spot['openImport'] = (importer, specifier) => {
      const path = !needsOne && clues.importedFile(importer.path, specifier);
      return path ? open(path) : null;
    };
    const proposals: Proposal[] = [];
    for (const [path, sites] of menders ? groupBy(finding.sites, ({ file }) => file) : []) {
      const [file, original] = [open(path), originals.get(path)];
      if (!file || !original || !change) continue;
      const both = await clues.versionsOf(finding.package, path);
      const versions = both && change.kind === 'deprecated' ? { ...both, before: both.after } : both;
      const spot: Spot = { finding, change, name: nameIn(change), file, sites, clues, versions, openImport };
      const found: Proposal[] = [];
      // While the package can't be required at all, taking something else from it makes nothing work.
      const cannotLoad = findings.some((other) => {
        const its = changes.get(other.id);
        const isRefused =
          its?.kind === 'module-format'
            ? its.now === 'es-module'
            : its?.kind === 'module-unloadable' && its.name === other.package && other.id !== finding.id;
        return (
          isRefused &&
          other.level === 'breaking' &&
          other.package === finding.package &&
          other.sites.some((site) => site.file === path)
        );
      });
      const tried = (menders ?? []).filter((one) => !cannotLoad || (one !== moveImports && one !== importDefault));
      const isLost = /^(?:export|member)-removed$/.test(change.kind) && !cannotLoad;
      for (const mender of isLost ? [...tried, throughPartingReleases] : tried) {
        const isMended = sites.every(({ line }) =>
          found.some((one) => one.doubt === null && placeOf(one).lines.includes(line)),
        );
        if (isMended && (needsOne || mender === throughPartingReleases)) break;
        // A mender can parse for a while, and workers that have finished meanwhile wait for their next job.
        await setImmediate();
        const drafts = (await mender(spot))
          .filter((draft) => fits(draft.edited ?? file, draft))
          .map((draft) => ({ ...draft, doubt: draft.doubt ?? others.doubtOn(draft, spot, { findings, changes }) }));
        found.push(...merged(drafts.map((draft) => proposalOf(draft, spot, originals))));
      }
      const real = uniqueBy(found, ({ splices, moves, imports }) => JSON.stringify([splices, moves, imports])).filter(
        (one) =>
          one.lines.length > 0 &&
          (one.doubt === null || finding.level !== 'deprecated') &&
          (one.splices.length > 0 || withRepairs(original, [one]) !== original.text),
      );
      const ranked = sortedBy(real, ({ doubt }) => Number(doubt !== null));
      proposals.push(
        ...ranked.filter(
          (one, index) => ranked.slice(0, index).filter((other) => exclude(one, other)).length < MOST_ALTERNATIVES,
        ),
      );
    }
    return proposals;
  }
  return propose;
}

/** Whether two proposals conflict: they repair the same line of one finding, or they edit the same text. */
export function exclude(left: Proposal, right: Proposal): boolean {
  const [own, other] = [placeOf(left), placeOf(right)];
  const isSame =
    left.findings[0] === right.findings[0] &&
    own.file === other.file &&
    own.lines.some((line) => other.lines.includes(line));
  return isSame || (left.file === right.file && collide(left, right));
}

/** Where the finding shows that a proposal mends. */
export function placeOf({ foundAt, file, lines }: Proposal): Pick<Repair, 'file' | 'lines'> {
  return foundAt ?? { file, lines };
}

export function together(all: [Proposal, ...Proposal[]]): Proposal {
  const doubtful = all.find(({ doubt }) => doubt !== null) ?? all[0];
  return {
    ...doubtful,
    ...combined(all),
    findings: [...new Set(all.flatMap(({ findings }) => findings))],
    lines: sortedBy(new Set(all.flatMap(({ lines }) => lines)), Number),
    evidence: [...new Set(all.flatMap(({ evidence }) => evidence))],
  };
}

/** A finding is judged by the line, so like edits on one line are one. */
function merged(proposals: Proposal[]): Proposal[] {
  const groups: [Proposal, ...Proposal[]][] = [];
  for (const one of proposals) {
    const isLike = (other: Proposal): boolean =>
      other.evidence[0] === one.evidence[0] &&
      exclude(one, other) &&
      !collide(one, other) &&
      one.splices.length > 0 &&
      other.splices.length > 0 &&
      one.splices[0]?.start !== other.splices[0]?.start;
    if (!groups.find((group) => group.every(isLike))?.push(one)) groups.push([one]);
  }
  return groups.map(together);
}

/**
 * A member of an import itself, or one that the new version defines nowhere, of objects that the file makes from the
 * package's classes.
 */
function isLostForSure({ change, file, sites, name, versions }: Spot): boolean {
  if (change.kind === 'module-format') return change.now === 'behind-default' || change.now === 'named-only';
  if (change.kind !== 'member-removed' || !versions) return false;
  const uses = membersAt(file, sites, name);
  const isOfImport = ({ origin }: NameUse): boolean => packageNameOf(origin?.load.specifier ?? '') === versions.name;
  if (uses.length > 0 && uses.every(isOfImport)) return true;
  if (versions.after.code.on([], name).length > 0) return false;
  return uses.every(({ path, receiver }) => {
    const made = receiver && implementationOf({ file, value: childOf(path, receiver) });
    if (made?.node.type !== 'NewExpression' && made?.node.type !== 'CallExpression') return false;
    const maker = useOf(file, childOf(made, made.node.callee));
    // Without `new`, only a function that has the member on its own prototype is known to make such an object.
    const isMaker = ({ owner }: Definition): boolean => owner === keyName(maker.word);
    if (made.node.type === 'CallExpression' && !versions.before.code.named(name).some(isMaker)) return false;
    return isOfImport(maker);
  });
}

/** An edit that can't work where it stands would only use up the checks that others need. */
function fits(file: SourceFile, { splices = [], imports = [] }: Draft): boolean {
  if (splices.length === 0 || file.paths.length === 0) return true;
  const edited = parseSource(file.path, spliced(file, withSemicolons(file, splices)));
  return edited.paths.length > 0 && !isHidden(file, { splices, imports });
}

function doubtOnNames(file: SourceFile, { splices = [], moves = [], imports = [] }: Draft): string | null {
  if (isTypeScriptFile(file.path) || file.paths.length === 0) return null;
  const edit = { splices: withSemicolons(file, splices), moves, imports };
  const name = undeclaredIn(parseSource(file.path, withRepairs(file, [edit])), file);
  return name === undefined ? null : `It uses ${name}, which the file does not have.`;
}

function proposalOf(draft: Draft, spot: Spot, originals: Map<string, TextFile>): Proposal {
  const { finding, change } = spot;
  const { edited: file = spot.file, lines } = draft;
  const shift = (originals.get(file.path) ?? file).text.length - file.text.length;
  const editedLines = (): number[] =>
    sortedBy(new Set(draft.splices?.map(({ start }) => sourceLines(file.text.slice(0, start)).length)), Number);
  const isLead =
    finding.level === 'possible' && !SURE_LEADS.includes(change.kind) && !draft.provesBreak && !isLostForSure(spot);
  const doubt = draft.doubt ?? (isLead ? 'It is not proved that this breaks.' : doubtOnNames(file, draft));
  return {
    file: file.path,
    standing: doubt !== null ? 'suggested' : finding.level === 'deprecated' ? 'deprecation' : 'proved',
    findings: [finding.id],
    ...(file === spot.file ? { lines } : { lines: editedLines(), foundAt: { file: spot.file.path, lines } }),
    splices: withSemicolons(file, draft.splices ?? []).map(({ start, end, text }) => ({
      start: start + shift,
      end: end + shift,
      text,
    })),
    moves: draft.moves ?? [],
    imports: draft.imports ?? [],
    packages: draft.packages ?? [],
    evidence: draft.evidence,
    doubt,
  };
}
