import satisfies from 'semver/functions/satisfies.js';
import { isMajorMove } from '../evidence/crossing.ts';
import type { NotesGap } from '../evidence/evidence.schema.ts';
import { sortedBy, sortedUnique } from '../host/collections.ts';
import { counted, firstFew } from '../host/plain-text.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { type Skip, bySite, distinctLines } from './detection.ts';
import type { Finding, Site } from './findings.schema.ts';
import { installabilityOf } from './installability.ts';
import { answererOf } from './movers.ts';
import type { PackageRisk } from './risks/package-risks.ts';
import type { Use } from './uses.ts';
import { VERDICTS } from './verdict-wording.ts';
import type { Reason, Verdict } from './verdict.schema.ts';

/** All that the verdicts rest on. */
export interface Grounds {
  upgrade: Upgrade;
  findings: Finding[];
  uses: Use[];
  skipped: Skip[];
  risks: PackageRisk[];
  missingNotes: NotesGap[];
  /** For each target, why the project has it. This is used if no use of it is found. */
  explanations: Map<string, Reason>;
}

const WEIGHTS: Record<Reason['code'], Verdict['verdict']> = {
  'broken-lines': 'breaks',
  'not-analysed': 'unknown',
  'unread-script': 'unknown',
  'unread-config': 'unknown',
  'unread-template': 'unknown',
  'unread-style': 'unknown',
  'nothing-checked': 'unknown',
  'no-use-found': 'unknown',
  'unread-package': 'unknown',
  'earlier-release': 'unknown',
  'out-of-date': 'unknown',
  leads: 'review',
  'unchecked-uses': 'review',
  'unread-notes': 'review',
  'unread-advisories': 'review',
  'node-floor-raised': 'review',
  'new-install-script': 'review',
  'stricter-licence': 'review',
  'lost-trust': 'review',
  'new-remote-dependency': 'review',
  'young-release': 'review',
  'unloadable-dependency': 'review',
  'new-advisory': 'review',
  'all-checked': 'clear',
  'types-only': 'clear',
  'accepted-by-dependents': 'clear',
  'uses-removed': 'clear',
  'newly-added': 'clear',
  'unread-minor-notes': 'clear',
};

const UNREAD = {
  script: 'Its use in scripts',
  config: 'Its use in configs',
  template: 'Its use in markup',
  style: 'Its use in stylesheets',
};

/**
 * The only place that decides a verdict, which is that of the gravest reason. The CLI, the session and MCP only show
 * it.
 */
export function verdictsOf(grounds: Grounds): Verdict[] {
  return grounds.upgrade.targets.map((target) => {
    const { name, from, to } = target;
    const all = sortedBy(reasonsFor(target, grounds), ({ code }) => VERDICTS.indexOf(WEIGHTS[code]));
    const verdict = WEIGHTS[all[0]?.code ?? 'no-use-found'];
    const reasons = all.filter(({ code }) => verdict === 'clear' || WEIGHTS[code] !== 'clear');
    return { name, from, to, verdict, ...installabilityOf(target, grounds.upgrade), reasons };
  });
}

/** Whether some target has no use and no explanation, so that no detector can make it clear. */
export function hasUnusedTarget(grounds: Pick<Grounds, 'upgrade' | 'uses' | 'explanations'>): boolean {
  const bare = { ...grounds, findings: [], skipped: [], risks: [], missingNotes: [] };
  return grounds.upgrade.targets.some((target) => reasonsFor(target, bare).includes(NO_USE));
}

export function weightOf({ code }: Reason): Verdict['verdict'] {
  return WEIGHTS[code];
}

/** Whether a code says why an upgrade is clear. A blocker's code does not. */
export function isClearing(code: string): boolean {
  return WEIGHTS[code as Reason['code']] === 'clear';
}

function reasonsFor(target: Target, grounds: Grounds): Reason[] {
  const { upgrade, findings, uses, skipped, risks, missingNotes, explanations } = grounds;
  const name = answererOf(target.name, upgrade.targets);
  // Workspaces that start from another version have a verdict of their own.
  const others = upgrade.targets.filter((other) => other !== target && other.name === target.name);
  const isOwn = (workspace: string): boolean =>
    target.workspaces.includes(workspace) || !others.some(({ workspaces }) => workspaces.includes(workspace));
  const sitesOf = (names: string[], ...levels: Finding['level'][]): Site[] =>
    findings.flatMap((one) =>
      names.includes(one.package) && levels.includes(one.level) && one.workspaces.some(isOwn) ? one.sites : [],
    );
  const isDownstream = ({ workspaces }: Finding): boolean =>
    !workspaces.some(isOwn) && workspaces.some((path) => dependentsOf(target, upgrade).has(path));
  const own = uses.filter((use) => (use.target === name || use.sharedWith?.includes(name)) && isOwn(use.workspace));
  // Behind a package that leads to several targets, what is laid at the first may be the doing of any.
  const answering = sortedUnique(own.flatMap((use) => (use.target === name ? [] : use.target)));
  const [broken, leads] = [sitesOf([name], 'breaking'), sitesOf([name], 'possible')];
  const skips = skipped.filter(({ targets }) => targets.some((one) => one === name || answering.includes(one)));
  const isUsed = broken.length + leads.length + skips.length > 0 || own.some(({ isIncidental }) => !isIncidental);
  return [
    ...reason('broken-lines', broken, (lines, files) => `It breaks ${lines} in ${files}.`),
    ...sortedUnique(skips.map(({ message }) => message)).map((message): Reason => ({ code: 'not-analysed', message })),
    ...(isUsed ? [] : [explanations.get(name) ?? NO_USE]),
    ...reason('leads', leads, (lines, files) => `It may break ${lines} in ${files}.`),
    ...reason(
      'leads',
      sitesOf(answering, 'breaking', 'possible'),
      (lines) =>
        `You use it through the same package as ${firstFew(answering, 3)}, so it may have a part in the findings at ${lines}.`,
    ),
    ...reason(
      'leads',
      findings.flatMap((one) =>
        one.package === name && one.level !== 'deprecated' && isDownstream(one) ? one.sites : [],
      ),
      (lines) =>
        `Another workspace imports one that has this version, so it may have a part in the findings at ${lines}.`,
    ),
    ...coverageReasons(own, skips.length > 0, leads.length > 0 || satisfies(target.to, `^${target.from}`)),
    ...risks.flatMap(({ reason: code, targets, description }) =>
      code && targets.includes(target.name) ? { code, message: description } : [],
    ),
    ...notesReasons(target, missingNotes),
  ];
}

/** The workspaces that depend on a target's own, directly or not. */
function dependentsOf(target: Target, { root }: Upgrade): Set<string> {
  const reached = new Set(root.workspaces.filter(({ path }) => target.workspaces.includes(path)));
  for (const { name } of reached)
    for (const other of root.workspaces) if (other.declarations.some((one) => one.name === name)) reached.add(other);
  return new Set([...reached].map(({ path }) => path));
}

/** A major's unread notes may hold a lead. A lesser move promises none, and working offline is a choice to do without. */
function notesReasons(target: Target, missingNotes: NotesGap[]): Reason[] {
  const gap = missingNotes.find((one) => one.package === target.name && one.failure && one.failure !== 'offline');
  if (!gap) return [];
  return isMajorMove(target)
    ? [{ code: 'unread-notes', message: `Some of its release notes could not be read: ${gap.cause}` }]
    : [{ code: 'unread-minor-notes', message: `It crosses no major. Some of its notes were not read: ${gap.cause}` }];
}

const NO_USE: Reason = { code: 'no-use-found', message: 'No use of it was found, so nothing could be checked.' };

/**
 * With `mayRest`, an unconfirmed use gives `review` instead of `unknown`. That is allowed if the target has a lead, or
 * if the move is within a compatible range.
 */
function coverageReasons(uses: Use[], hasSkips: boolean, mayRest: boolean): Reason[] {
  const unread = (['script', 'config', 'template', 'style'] as const).flatMap((via) => {
    const sites = uses.filter(({ gap }) => gap?.reason === `unread-${via}`);
    return reason(
      `unread-${via}`,
      sites,
      (_lines, _files, places) => `${UNREAD[via]} could not be checked: ${places}.`,
    );
  });
  const read = uses.filter(({ gap }) => !gap?.reason.startsWith('unread-'));
  if (hasSkips || read.length === 0) return unread;
  const open = read.filter(({ gap }) => gap);
  // A result is only asked about where the call that gives it works.
  const isAnyHeld = read.some(
    ({ gap }) => !gap || gap.isFamiliar || gap.reason === 'unknown-result' || (gap.reason === 'unconfirmed' && mayRest),
  );
  const tally = `Checked ${read.length - open.length} of ${counted(uses.length, 'use')}.`;
  if (open.length === 0) return [...unread, { code: 'all-checked', message: tally }];
  const [cause, ...others] = new Set(open.map(({ gap }) => gap?.message));
  const message = `${tally} Not checked: ${placesOf(open)}.${others.length === 0 ? ` ${cause}` : ''}`;
  return [...unread, { code: isAnyHeld ? 'unchecked-uses' : 'nothing-checked', message }];
}

function reason(
  code: Reason['code'],
  sites: Site[],
  told: (lines: string, files: string, places: string) => string,
): Reason[] {
  const [lines, files] = [distinctLines(sites), new Set(sites.map(({ file }) => file))];
  return sites.length > 0
    ? [{ code, message: told(counted(lines.length, 'line'), counted(files.size, 'file'), placesOf(sites)) }]
    : [];
}

function placesOf(sites: Site[]): string {
  return firstFew(distinctLines(bySite(sites)), 3);
}
