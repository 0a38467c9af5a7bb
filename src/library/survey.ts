import { sortedBy, uniqueBy } from '../host/collections.ts';
import { type ResourceOptions, validateResources } from '../impact/workers/memory.ts';
import type { Level } from '../plan/targets/levels.ts';
import { holdsOf } from '../project/holds/holds.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { wasRefreshedSince } from '../registry/last-refresh.ts';
import { groundsOf } from '../survey/grounds.ts';
import { KnownSurveys } from '../survey/known.ts';
import { outdatedIn } from '../survey/outdated.ts';
import type { GroupMembers, SurveyReport } from '../survey/survey.schema.ts';
import { advisoriesOn, vulnerableNames } from '../survey/vulnerable.ts';
import { advisoriesIn } from './advisories.ts';
import { type Context, type ProjectOptions, mainRoot, openContext } from './context.ts';
import { refuseUndeclared } from './selections.ts';
import type { RootProgress } from './survey-root.ts';
import { openResolver } from './upgrade.ts';

export interface SurveyOptions extends ProjectOptions, ResourceOptions {
  /** Only the groups of these packages. */
  names?: string[];
  /** How far each package moves. By default, to its latest version. */
  target?: Level;
  /** Only the groups whose locked versions have an advisory, or bring one in. */
  vulnerable?: boolean;
  /** Give the verdicts that an earlier survey left for this source and lock, and look nothing up. */
  knownOnly?: boolean;
  /** Let the resolver run the project's own hooks and plugins, where it has to be asked. */
  trustProject?: boolean;
  /** Called once the groups are known, and then with each verdict and each highest clear version. */
  onUpdate?: (report: SurveyReport) => void;
}

type Part = RootProgress & Pick<SurveyReport, 'unknown'>;

const NOTHING: Part = { groups: [], waiting: [], searching: [], unknown: [] };

/** A verdict for every group of outdated packages, without installing any. */
export function survey(options: SurveyOptions = {}): Promise<SurveyReport> {
  return surveyRoots(options);
}

/** With `only`, of the install root at that path. */
export async function surveyRoots(options: SurveyOptions, only?: string): Promise<SurveyReport> {
  validateResources(options);
  // The many checks that run at once each have their own progress, which would only flicker.
  const context = await openContext({ ...options, onProgress: undefined });
  mainRoot(context);
  refuseUndeclared(context, options.names ?? []);
  // Only the final report waits for the advisories, unless they decide which groups are surveyed.
  const asking =
    only === undefined && !options.knownOnly ? advisoriesIn(context, { insists: options.vulnerable }) : null;
  asking?.catch(() => undefined);
  const wanted = options.vulnerable ? await asking : null;
  const names = wanted ? vulnerableNames(wanted, options.names) : options.names;
  const isWanted = (group: GroupMembers): boolean => !wanted || advisoriesOn(group, wanted).length > 0;
  const known = new KnownSurveys(context.project);
  const roots = wanted && names?.length === 0 ? [] : context.roots.filter(({ path }) => (only ?? path) === path);
  const unread = (await Promise.all(roots.map(holdsOf))).flatMap((holds) => holds.unread);
  const warnings = sortedBy(
    uniqueBy(unread, ({ message }) => message),
    ({ message }) => message,
  );
  const parts = new Map<InstallRoot, Part>();
  const report = (): SurveyReport => {
    const all = [...parts.values()];
    return {
      schemaVersion: 1,
      target: options.target ?? 'latest',
      groups: all.flatMap(({ groups }) => sortedBy(groups, ({ id }) => id)).filter(isWanted),
      waiting: all.flatMap(({ waiting }) => waiting).filter(isWanted),
      searching: all.flatMap(({ searching }) => searching),
      advisories: null,
      unknown: sortedBy(
        uniqueBy(
          all.flatMap(({ unknown }) => unknown),
          ({ name }) => name,
        ),
        ({ name }) => name,
      ),
      warnings,
      freshness: context.lookups.freshness(),
    };
  };
  for (const root of roots) {
    const tell = (tried?: string): void => {
      const { groups, waiting, searching } = parts.get(root) ?? NOTHING;
      const doing = waiting.length > 0 ? 'Checking upgrades' : 'Looking for the highest clear versions';
      const done = groups.length - (waiting.length > 0 ? 0 : searching.length);
      const message = tried ? `${doing}: ${tried}` : doing;
      options.onProgress?.({ stage: 'survey', message, done, total: groups.length + waiting.length });
    };
    const onPart = (part: Part): void => {
      parts.set(root, part);
      tell();
      options.onUpdate?.(report());
    };
    await surveyOf(context, root, { ...options, names }, known, onPart, tell);
  }
  if (!asking) return report();
  const { freshness: _freshness, ...advisories } = await asking;
  return { ...report(), advisories };
}

async function surveyOf(
  context: Context,
  root: InstallRoot,
  options: SurveyOptions,
  known: KnownSurveys,
  onPart: (part: Part) => void,
  onTry: (label: string) => void,
): Promise<void> {
  const { names = [], target = 'latest', registry, minAge, maxMemory, offline, trustProject } = options;
  const { APM_REMOTE_NOTES: remoteNotes } = process.env;
  const question = [
    root.path,
    context.workspace,
    names,
    target,
    registry,
    minAge,
    maxMemory,
    offline,
    trustProject,
    remoteNotes,
  ];
  const stored = await known.get(question);
  if (options.knownOnly) return onPart({ ...NOTHING, ...stored });

  options.onProgress?.({ stage: 'lookup', message: 'Looking up versions' });
  const resolver = await openResolver(context, root, options);
  const outdated = await outdatedIn(resolver.baseline, target, context.workspace);
  const unknown = outdated.unknown.filter(({ name }) => names.length === 0 || names.includes(name));
  const grounds = await groundsOf(resolver.baseline, outdated);
  const { lookups } = context;
  // A transitive release or an advisory can come at any time, so a verdict lasts as long as the registry's answers do.
  const isFresh =
    stored?.isWhole &&
    Date.now() - stored.fetchedAt < lookups.settings.maxAgeMs &&
    !(await wasRefreshedSince(stored.fetchedAt));
  if (isFresh && !options.registrySource && stored.grounds === grounds)
    return onPart({ ...NOTHING, ...stored, unknown });

  const { surveyRoot } = await import('./survey-root.ts');
  const onProgress = async ({ groups, waiting, searching }: RootProgress, isLasting: boolean): Promise<void> => {
    const isWhole = waiting.length + searching.length + unknown.length === 0 && isLasting;
    const oldest = offline ? null : lookups.freshness().fetchedAt;
    const fetchedAt = oldest === null ? Date.now() : Date.parse(oldest);
    onPart({ groups, waiting, searching, unknown });
    if (groups.length > 0) await known.set(question, { fetchedAt, grounds, groups, searching, isWhole });
  };
  await surveyRoot({ context, resolver, outdated, options, known, onProgress, onTry });
}
