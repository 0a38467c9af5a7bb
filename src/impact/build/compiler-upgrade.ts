import { posix } from 'node:path';
import { version as BUNDLED_VERSION } from 'typescript';
import { counted } from '../../host/plain-text.ts';
import { type Detection, type Gap, type Symptom, type Unchecked, hasFault, joined, lineOf } from '../detection.ts';
import type { Workspace } from '../workspace.ts';
import { type Build, buildsOf, hasComponents, isCompilerUse, isNamedAsBuild, siteOf } from './builds.ts';
import { bundledCompiler } from './bundled-compiler.ts';
import { type Judges, compareBuilds } from './compare-builds.ts';
import { compilerDependents } from './compiler-dependents.ts';
import { ownCompiler } from './own-compiler.ts';

/** Where TypeScript itself moves, each config and each `tsc` command is built with both releases. */
export function detectInCompiler(workspace: Workspace): Partial<Detection> {
  const uses = workspace.job.tooling.filter(isCompilerUse);
  const target = uses[0]?.target;
  if (target === undefined) return {};
  const dependents = compilerDependents(workspace, target);
  if (workspace.isProbe && hasFault(dependents)) return dependents;
  const builds = buildsOf(workspace, uses).map((build) => judge(workspace, build, target));
  // A use that also has a gap still counts as unchecked.
  const checked = uses.map((use) => ({ ...siteOf(use), target }));
  const all = joined([...builds, { checked }, dependents]);
  const keysOf = ({ sites, change }: Symptom): string[] => sites.map((site) => `${lineOf(site)} ${change.name}`);
  const proved = new Set(all.symptoms.filter(({ level }) => level === 'breaking').flatMap(keysOf));
  const isNews = (one: Symptom): boolean => one.level === 'breaking' || !keysOf(one).every((key) => proved.has(key));
  return { ...all, symptoms: all.symptoms.filter(isNews) };
}

function judge(workspace: Workspace, build: Build, target: string): Partial<Detection> {
  const { mounts, configs, job } = workspace;
  const { folder, config } = build;
  const gap = (reason: Gap['reason'], message: string): Unchecked[] =>
    build.uses.map((use) => ({ ...siteOf(use), target, reason, message }));
  const [from = '', to = ''] = [mounts.before, mounts.after].map(
    (mount) => mount.packageSeenFrom(folder, 'typescript')?.version,
  );
  if (from === to && workspace.moverOf('typescript')?.relation === 'below') return {};
  const written = config ? configs.tsconfigsAfter.at(config) : undefined;
  if (written && !written.isWhole)
    return { unchecked: gap('unread-config', written.fault ?? 'A config that it extends was not found.') };

  const home = posix.dirname(config ?? `${folder}/.`);
  const inHome = build.files ? [] : job.files.filter((file) => file.startsWith(`${home}/`));
  workspace.prefetchImportsOf(inHome.filter((file) => configs.of(file).path === config));
  const own = ownCompiler(mounts.after, folder);
  const judges: Judges = {
    from,
    to,
    after: own ?? bundledCompiler(workspace, mounts.after),
    isAfterExact: own !== undefined || parseInt(to) === parseInt(BUNDLED_VERSION),
    before: (mount) => ownCompiler(mount, folder, mounts.before),
  };
  const { symptoms, standing, references } = compareBuilds(workspace, build, judges);
  if (build.isGuess) return { symptoms: symptoms.map((symptom) => ({ ...symptom, target, level: 'possible' })) };
  const doubt = [
    build.doubt,
    !own && to !== BUNDLED_VERSION && `apm can't run TypeScript ${to}, so its own ${BUNDLED_VERSION} stood in.`,
    standing > 0 && `It has ${counted(standing, 'error')} with both versions, which may hide others.`,
    references.some((path) => path.endsWith('.json') && !isNamedAsBuild(path)) &&
      'A config that it references was not built.',
    !build.files && hasComponents(workspace, home) && 'Its components were not compiled with the new version.',
  ].find(Boolean);
  return {
    symptoms: symptoms.map((symptom): Symptom => ({ ...symptom, target })),
    unchecked: doubt ? gap('unconfirmed', doubt) : [],
  };
}
