import { posix } from 'node:path';
import { version as BUNDLED_VERSION } from 'typescript';
import { groupBy } from '../../host/collections.ts';
import { stringOf } from '../../host/json.ts';
import type { Tsconfig } from '../../modules/tsconfigs.ts';
import { type Detection, type Symptom, joined } from '../detection.ts';
import type { Mount } from '../mount/mount.ts';
import { targetsOf } from '../movers.ts';
import { writtenOptionsOf } from '../source/compiler-options.ts';
import type { Workspace } from '../workspace.ts';
import { type Build, buildsOf, hasComponents, isNamedAsBuild, siteOf } from './builds.ts';
import { bundledCompiler } from './bundled-compiler.ts';
import { type Placed, altersOutput, filesOf, placedErrors, without } from './compare-builds.ts';
import { homeOf } from './option-errors.ts';
import { ownCompiler } from './own-compiler.ts';
import type { Run, TscOutcome } from './tsc.ts';

/** Where a tsconfig extends a package whose options change, the project is built with the old and the new ones. */
export function detectInBaseConfigs(workspace: Workspace): Partial<Detection> {
  const { job, mounts, configs } = workspace;
  const uses = job.tooling.filter(({ by, tool, isOwn }) => by === 'config' && tool === 'typescript' && !isOwn);
  if (uses.length === 0) return {};
  const all = [
    ...Object.keys(mounts.before.layout.importers).flatMap((folder) => configs.tsconfigs.pathsIn(folder)),
    ...job.files.flatMap((file) => configs.of(file).path ?? []),
  ];
  const detections = [...groupBy(uses, ({ file, target }) => `${file} ${target}`).values()].flatMap(([use]) => {
    const own = workspace.pathOf(use.file);
    const basesOf = ({ chain }: Tsconfig, mount: Mount): string =>
      JSON.stringify(
        chain
          .filter(({ path }) => workspace.moverOf(mount.packageAt(path)?.name)?.target === use.target)
          .map(({ data }) => data),
      );
    const heirs = [...new Set([own, ...all])].filter((config) => {
      const [today, planned] = [configs.tsconfigs.at(config), configs.tsconfigsAfter.at(config)];
      const isChanged =
        basesOf(today, mounts.before) !== basesOf(planned, mounts.after) &&
        JSON.stringify(today.options) !== JSON.stringify(planned.options);
      return isChanged && planned.isWhole && isNamedAsBuild(config) && today.chain.some(({ path }) => path === own);
    });
    const asUses = heirs.map((config) => ({ ...use, file: posix.relative(job.project, config) }));
    return buildsOf(workspace, [...asUses, ...job.compilerCommands])
      .filter(({ config, files, doubt }) => (config ? heirs.includes(config) && !files : doubt && heirs.length > 0))
      .map((build) =>
        build.config
          ? judge(workspace, { ...build, uses: [use] }, use.target)
          : unconfirmed(
              use,
              use.target,
              `A script runs tsc in a way that was not tried with its new options. ${build.doubt}`,
            ),
      );
  });
  return joined(detections);
}

function judge(workspace: Workspace, build: Build, target: string): Partial<Detection> {
  const { mounts, configs, job } = workspace;
  const { uses, ...request } = build;
  const { folder, config = '' } = build;
  const ask = (mount: Mount, more: Partial<Run> = {}): TscOutcome & { placed: Placed[]; isExact: boolean } => {
    const own = ownCompiler(mount, folder);
    const outcome = (own ?? bundledCompiler(workspace, mount)).run({ ...request, ...more });
    const isBundled =
      parseInt(mount.packageSeenFrom(folder, 'typescript')?.version ?? '') === parseInt(BUNDLED_VERSION);
    return { ...outcome, placed: placedErrors(workspace, build, outcome, mount), isExact: isBundled || Boolean(own) };
  };
  const after = ask(mounts.after);
  // The other targets move on both sides, since the new options may need a new compiler.
  const others = targetsOf(job.movers).filter((other) => other !== target);
  const baseline = others.length > 0 ? workspace.mountWithOnly(others) : mounts.before;
  const isInProject = after.placed.every(({ file }) => !mounts.after.packageAt(file ?? ''));
  const today =
    after.placed.length > 0 ? ask(baseline, isInProject ? { files: filesOf(after.placed) } : {}).placed : [];
  const fresh = without(
    after.placed,
    today.filter(({ file }) => !workspace.isEdited(file ?? '')),
  );
  const errors = fresh.map(({ code, message, change, sites }): Symptom => ({
    target,
    level: after.isExact && !build.isGuess ? 'breaking' : 'possible',
    basis: 'build',
    isOfWholeBuild: true,
    change,
    sites,
    proof: `${posix.basename(config)} takes new options from ${target}, and the compiler then reports TS${code}: ${message}`,
  }));
  const outputs = ['target', 'module'].flatMap((name): Symptom[] => {
    const [was, now] = [configs.tsconfigs, configs.tsconfigsAfter].map(
      (side) => stringOf(side.at(config).options[name])?.toLowerCase() ?? 'none',
    ) as [string, string];
    const change = { kind: 'default-changed', name, was, now } as const;
    const proof = `${posix.basename(config)} takes ${name} from ${target}, so tsc writes other JavaScript than today.`;
    // Under Node's own rules, a file that is CommonJS today stays so.
    const isAltered =
      after.emits &&
      !(name in writtenOptionsOf(build.flags)) &&
      was !== now &&
      altersOutput(change) &&
      !now.startsWith('node');
    return isAltered
      ? [{ target, level: 'possible', basis: 'data', change, proof, sites: homeOf(workspace, build) }]
      : [];
  });
  const gaps =
    hasComponents(workspace, folder) &&
    unconfirmed(uses[0], target, 'The components were not compiled with its new options.');
  return { symptoms: [...errors, ...outputs], ...gaps };
}

function unconfirmed(use: Build['uses'][0], target: string, message: string): Partial<Detection> {
  return { unchecked: [{ ...siteOf(use), target, reason: 'unconfirmed', message, isFamiliar: true }] };
}
