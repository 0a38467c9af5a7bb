import { posix } from 'node:path';
import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Change } from '../change.ts';
import { type Symptom, lineOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Mount } from '../mount/mount.ts';
import { targetsOf } from '../movers.ts';
import { isVeryOld } from '../types/compiler-needs.ts';
import { portable } from '../types/error-causes.ts';
import { firstImportOf } from '../types/package-faults.ts';
import type { Workspace } from '../workspace.ts';
import { type Build, configAround, siteOf } from './builds.ts';
import { homeOf, optionErrorOf } from './option-errors.ts';
import { CompilerCrash, type Diagnosis, type Run, type Tsc, type TscOutcome, UNNAMEABLE } from './tsc.ts';

export interface Judges {
  from: string;
  to: string;
  after: Tsc;
  /** False if apm can't run the new release, and uses another in its place. */
  isAfterExact: boolean;
  /** Today's release on some install, where apm can run it. */
  before(mount: Mount): Tsc | undefined;
}

type Sign = Omit<Symptom, 'target'>;

/** An error with its lines in the project. Errors with the same key are the same, however each release words them. */
export interface Placed extends Diagnosis {
  key: string;
  sites: Site[];
  change: Change;
}

/**
 * Errors to ignore. The flags of `--build` are parsed as those of a plain command, and a config may only list other
 * configs.
 */
const NO_FAULT = [5093, 18002, 18003];
/**
 * Referenced projects are read from their source, which the compiler then finds outside `rootDir`. These errors are
 * ignored.
 */
const OUTSIDE_PROJECT = [6059, 6307];
const MOST_MESSAGE_LINES = 4;

/** The errors of a build that only the new release reports, and the number of errors that both report. */
export function compareBuilds(
  workspace: Workspace,
  build: Build,
  judges: Judges,
): { symptoms: Sign[]; standing: number; references: string[] } {
  const { mounts, job } = workspace;
  const { uses: _, ...request } = build;
  const ask = (tsc: Tsc, mount: Mount, more: Partial<Run> = {}): TscOutcome & { placed: Placed[] } => {
    const outcome = tsc.run({ ...request, ...more });
    return { ...outcome, placed: placedErrors(workspace, build, outcome, mount) };
  };
  const after = ask(judges.after, mounts.after);
  // Errors about options only count if they come from the new release itself.
  const errors = after.placed.filter(({ isGeneral }) => judges.isAfterExact || !isGeneral);
  // Whether an error is old or new, the upgrade is not clear.
  if (workspace.isProbe && !build.isGuess && errors.length > 0)
    return { symptoms: [], standing: errors.length, references: [] };
  const today = judges.before(mounts.before);
  // A package's files have other paths where it moves too.
  const some = !build.files && errors.every(({ file }) => !mounts.after.packageAt(file ?? ''));
  const before = today && ask(today, mounts.before, some ? { files: filesOf(errors) } : {});
  const unsaved = errors.filter(({ file }) => workspace.isEdited(file ?? ''));
  const own = without(errors, without(before?.placed ?? [], unsaved));
  // If today's release reports the error too once the other packages have moved, those packages cause it. A very
  // old one misreads their new types, and can take minutes over them.
  const mayTell = today && own.length > 0 && targetsOf(job.movers).length > 1 && !isVeryOld(judges.from);
  const mixed = mayTell ? judges.before(mounts.after) : undefined;
  const theirs = mixed && unlessCrashed(() => ask(mixed, mounts.after, some ? { files: filesOf(own) } : {}));
  const fresh = without(own, theirs?.placed ?? []);

  // Releases put some errors on different lines. So if an old error is gone from a file, a new one there may be the
  // same.
  const left = new Set(without(before?.placed ?? [], errors).flatMap(({ file, isGeneral }) => (isGeneral ? [] : file)));
  const signOf = ({ file, code, message, sites }: Placed, change: Change, advice = ''): Sign => ({
    level: before && judges.isAfterExact && !left.has(file) && !UNNAMEABLE.includes(code) ? 'breaking' : 'possible',
    basis: 'build',
    isOfWholeBuild: true,
    change,
    sites,
    proof: `${before ? `TypeScript ${judges.from} accepts this` : `apm can't run TypeScript ${judges.from} to compare`}, and ${judges.isAfterExact ? judges.to : "apm's own compiler"} reports TS${code}: ${message}${advice}`,
  });

  const defaults = before ? changedDefaults(before, after) : [];
  const symptoms: Sign[] = [];
  const flags = [...build.flags];
  let open = fresh.filter(({ isGeneral }) => !isGeneral);
  // Today's defaults are restored one at a time. Each changed default is blamed for the errors that then disappear.
  for (const change of defaults) {
    if (open.length === 0) break;
    flags.push(`--${change.name}`, change.was);
    const { placed } = ask(judges.after, mounts.after, { flags, files: filesOf(open) });
    const advice = `\nIt does not with ${change.name} set to ${change.was}.`;
    const gone = without(open, placed);
    if (judges.isAfterExact) symptoms.push(...gone.map((error) => signOf(error, change, advice)));
    open = without(open, gone);
  }
  const others = [...fresh.filter(({ isGeneral }) => isGeneral), ...open];
  const isRun = build.uses.some(({ command }) => command);
  const hasOutput = build.config !== undefined && 'outDir' in workspace.configs.tsconfigs.at(build.config).options;
  const isEmitted = after.emits && judges.isAfterExact && !build.files && (isRun || hasOutput);
  return {
    symptoms: [
      ...others.map((error) => signOf(error, error.change)),
      ...symptoms,
      ...defaults.flatMap((change): Sign[] => {
        const proof = symptoms.some((one) => one.change === change)
          ? `Nothing sets ${change.name}. Set to ${change.was} here, it keeps away the errors that the new default brings.`
          : isEmitted &&
            altersOutput(change) &&
            `Nothing sets ${change.name}, so tsc writes other JavaScript than today.`;
        return proof ? [{ level: 'possible', basis: 'data', change, proof, sites: homeOf(workspace, build) }] : [];
      }),
      ...(judges.isAfterExact ? filesBesideConfig(workspace, build, judges, today) : []),
    ],
    standing: errors.length - own.length,
    references: after.references,
  };
}

function unlessCrashed<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    if (error instanceof CompilerCrash) return undefined;
    throw error;
  }
}

type DefaultChange = Extract<Change, { kind: 'default-changed' }>;

/** Missing types make errors of every other kind, so they come first. */
function changedDefaults(before: TscOutcome, after: TscOutcome): DefaultChange[] {
  const changes = Object.entries(after.defaults).flatMap(([name, now]): DefaultChange[] => {
    const was = before.defaults[name] ?? (now === 'true' ? 'false' : now);
    return was === now || !was ? [] : [{ kind: 'default-changed', name, was, now: now || 'none' }];
  });
  return sortedBy(changes, ({ name }) => -['strict', 'types'].indexOf(name));
}

export function altersOutput({ name, was }: DefaultChange): boolean {
  return name === 'target' || (name === 'module' && was === 'commonjs');
}

/**
 * A release that has `--ignoreConfig` requires it when a command lists files and a config is near. Only the `tsc`
 * program reports that, so it is checked here.
 */
function filesBesideConfig(workspace: Workspace, build: Build, { after, to }: Judges, today: Tsc | undefined): Sign[] {
  const { folder, roots, flags, uses } = build;
  const flag = '--ignoreConfig';
  const knows = (tsc: Tsc): boolean =>
    !tsc.run({ folder, flags: [flag], files: [] }).errors.some(({ message }) => message.includes(flag));
  if (!roots || flags.includes(flag) || !configAround(workspace, folder) || !today || knows(today) || !knows(after))
    return [];
  const proof = `It lists files where a tsconfig.json is present, which TypeScript ${to} refuses without ${flag} (TS5112).`;
  const change = { kind: 'command-fails', name: 'tsc', statement: 'TS5112', throws: proof } as const;
  return [{ level: 'breaking', basis: 'build', change, proof, sites: uses.map(siteOf) }];
}

export function placedErrors(
  workspace: Workspace,
  build: Build,
  { errors, references }: TscOutcome,
  mount: Mount,
): Placed[] {
  const homeOfBuild = mount.originOf(build.config ?? build.folder).home;
  const referenced = references.map((path) => `${path.endsWith('.json') ? posix.dirname(path) : path}/`);
  const own = `${posix.dirname(build.config ?? '')}/`;
  // Another project's files are built with options of their own.
  const isForeign = (file: string): boolean =>
    referenced.some((folder) => file.startsWith(folder) && !own.startsWith(folder)) ||
    (!file.startsWith(own) && mount.originOf(file).home !== homeOfBuild);

  return errors.flatMap((raw): Placed[] => {
    const { file, code, start } = raw;
    if (NO_FAULT.includes(code) || (references.length > 0 && OUTSIDE_PROJECT.includes(code))) return [];
    const lines = portable(raw.message, mount).split('\n');
    const error = { ...raw, message: lines.slice(0, MOST_MESSAGE_LINES).join('\n') };
    const message = lines[0] ?? '';
    const types = message.match(/(?<=^|[\s(])'.*?'(?=$|[\s.,:?)])/g) ?? [];
    const change: Change = { kind: 'compiler-error', name: null, code, message, types };
    if (raw.isGeneral || file === null) {
      const { sites, option, change: refusal } = optionErrorOf(workspace, build, error);
      return [{ ...error, key: option ?? `${code} ${types}`, sites, change: refusal ?? change }];
    }
    const owner = mount.packageAt(file);
    if (owner) {
      const { name: packageName, version } = owner;
      const inside = mount.withoutLocations(file);
      const site = firstImportOf(workspace, [packageName], workspace.job.files);
      return [
        {
          ...error,
          message: `${error.message} (in ${inside})`,
          key: `${inside} ${code}`,
          sites: site ? [site] : homeOf(workspace, build),
          change: { kind: 'declarations-refused', name: null, packageName, version, needs: null },
        },
      ];
    }
    const site = workspace.siteAt(file, start);
    return isForeign(file) ? [] : [{ ...error, key: lineOf(site), sites: [site], change }];
  });
}

export function without(errors: Placed[], others: Placed[]): Placed[] {
  const keys = groupBy(others, ({ key }) => key);
  return errors.filter(({ key }) => !keys.has(key));
}

/** An error that is in no file counts as one with an empty name, so that a program is still made to find it. */
export function filesOf(errors: Placed[]): string[] {
  return sortedUnique(errors.map(({ file }) => file ?? ''));
}
