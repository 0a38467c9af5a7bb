import type { Node } from '@babel/types';
import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import satisfies from 'semver/functions/satisfies.js';
import { resolveModule } from '../../modules/resolve.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { isTypeOnly } from '../../usage/syntax/type-imports.ts';
import type { Symptom } from '../detection.ts';
import type { Job } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import type { LoadObservation } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';
import { type Executions, locationOf, siteOf, statementOf, throwing } from './executions.ts';
import { alwaysLoaded, isEsModule } from './node-rules.ts';
import { commonJsBuildOf } from './commonjs-builds.ts';
import { topLevelAwaitIn } from './top-level-await.ts';

const REQUIRES_ESM = '^20.19.0 || >=22.12.0';
const CAUSES = {
  'no-package': 'the planned lock no longer puts that package within its reach',
  'no-file': 'the new version has no such file',
  'not-exported': 'the "exports" of the new package.json do not offer it',
};

/** Imports that load today, and would not. */
export function loadChanges(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  return [...after.observer.loads.values()].flatMap((now) => {
    const was = before.observer.loads.get(now.node);
    const sign =
      was && (was.worked || runs.workspace.isEdited(now.source.path))
        ? (failure(runs, was, now) ??
          formatChange(runs, was, now) ??
          formatChangeInside(runs, was, now) ??
          formatChangeInOtherBuild(runs, now))
        : undefined;
    if (!sign || isErased(runs, now)) return [];
    // A `require` inside a `try` is only a lead, because that is how code supports several versions.
    const level = now.isGuarded ? 'possible' : sign.level;
    return { ...sign, level, target: now.target, basis: 'code', sites: [siteOf(runs, now)] };
  });
}

/** TypeScript drops a statement whose names are all types, which today's code shows by not having them. */
function isErased({ machines }: Executions, load: LoadObservation): boolean {
  const statement = statementOf(load);
  const specifiers: Node[] = (statement && 'specifiers' in statement && statement.specifiers) || [];
  const bound = specifiers.flatMap((one) => machines.before.observer.members.get(one) ?? []);
  return (
    isTypeScriptFile(load.source.path) &&
    bound.length > 0 &&
    bound.every(({ worked, fault }) => !worked && fault === 'missing')
  );
}

type Sign = Pick<Symptom, 'level' | 'change' | 'proof'>;

function failure(runs: Executions, was: LoadObservation, now: LoadObservation): Sign | undefined {
  const { name, fault, thrown, loader, source } = now;
  const how = fault === 'not-exported' && loader === 'require' ? ' to require()' : '';
  const reason = fault ? CAUSES[fault] + how : thrown && `the new version of that file ${throwing(runs, thrown)}`;
  if (!reason) return undefined;
  const change = { kind: 'module-unloadable', name } as const;
  const isForBrowsers =
    fault === 'not-exported' &&
    loader === 'import' &&
    resolveModule(runs.workspace.mounts.after, source.path, name, 'bundler').kind === 'file';
  if (!isForBrowsers) return { level: 'breaking', change, proof: `${name} loads today, and ${reason}.` };
  const proof = `Node loads ${name} today, and the "exports" of the new package.json only offer it to bundlers.`;
  return was.worked ? { level: 'possible', change, proof } : undefined;
}

function formatChange(runs: Executions, was: LoadObservation, now: LoadObservation): Sign | undefined {
  if (now.loader !== 'require' || !isEsm(now.loaded)) return undefined;
  const change = { kind: 'module-format', name: now.name, now: 'es-module' } as const;
  const isBundled = now.source.loader === 'bundler' && !now.source.text.includes('createRequire');
  const waiting = topLevelAwaitIn(runs.hosts.after, now.loaded);
  if (waiting && !(isEsm(was.loaded) && topLevelAwaitIn(runs.hosts.before, was.loaded))) {
    const proof = `It loads a top-level await (${locationOf(runs, waiting)}), which require() refuses on every Node.`;
    return { change, level: isBundled ? 'possible' : 'breaking', proof };
  }
  if (isBundled || isEsm(was.loaded)) return undefined;
  return needOfRecentNode(runs, now, '');
}

/** The package is still CommonJS, and only passes an ES module on, or depends on one. */
function formatChangeInside(runs: Executions, was: LoadObservation, now: LoadObservation): Sign | undefined {
  const isRequired = now.loader === 'require' && !isEsm(now.loaded) && now.source.loader !== 'bundler';
  if (!isRequired || isEsm(was.loaded)) return undefined;
  const fresh = newlyRequiredEsModule(runs, now);
  if (!fresh) return undefined;
  const file = runs.workspace.mounts.after.withoutLocations(fresh.from.path);
  const sign = needOfRecentNode(runs, now, `${file} requires the ES module ${fresh.specifier}. `);
  // Another entry of the package may never load that file.
  return sign && (fresh.from === now.loaded ? sign : { ...sign, level: 'possible' });
}

/** An ES module that a target's CommonJS files always require, where today they require none. */
function newlyRequiredEsModule(
  { machines }: Executions,
  { target }: LoadObservation,
): { from: Source; specifier: string } | undefined {
  const [old, fresh] = [machines.before, machines.after].map(({ observer }) =>
    observer.requiredEsModules.find(
      ({ from, specifier }) => from.target === target && alwaysLoaded(from.program).includes(specifier),
    ),
  );
  return old ? undefined : fresh;
}

/** The import works as it is written. It is a lead, since that build's settings may bundle the package. */
function formatChangeInOtherBuild(runs: Executions, now: LoadObservation): Sign | undefined {
  const { workspace } = runs;
  const { name, source, loader } = now;
  const statement = loader === 'require' ? undefined : statementOf(now);
  if (!statement || isTypeOnly(statement)) return undefined;
  const build = commonJsBuildOf(workspace, source.path, packageNameOf(name) ?? name);
  const formOn = (mount: Mount): 'commonjs' | 'es-module' | 'none' => {
    const found = resolveModule(mount, source.path, name, 'require');
    return found.kind !== 'file' ? 'none' : isEsModule(mount, found.path) ? 'es-module' : 'commonjs';
  };
  const form = build && formOn(workspace.mounts.before) === 'commonjs' ? formOn(workspace.mounts.after) : 'commonjs';
  if (form === 'commonjs') return undefined;
  const sign =
    form === 'es-module'
      ? needOfRecentNode(runs, now, `${build}. `)
      : {
          change: { kind: 'module-format', name, now: 'es-module' } as const,
          proof: `${build}, and the new version offers nothing to require().`,
        };
  return sign && { ...sign, level: 'possible' };
}

function needOfRecentNode(
  { workspace: { job } }: Executions,
  { name }: LoadObservation,
  cause: string,
): Sign | undefined {
  const support = supportOf(job.node);
  if (support === 'all') return undefined;
  const stated = job.node
    ? `the project's ${job.node.source} says ${job.node.range}`
    : 'the project does not say which Node it runs on';
  return {
    change: { kind: 'module-format', name, now: 'es-module' },
    level: support === 'none' ? 'breaking' : 'possible',
    proof: `${cause}require() of an ES module throws before Node 20.19 and 22.12, and ${stated}.`,
  };
}

function isEsm(source: Source | undefined): source is Source {
  return source?.program.sourceType === 'module' && source.loader === 'import';
}

/** `>=20` usually means some release of Node 20 rather than 20.0.0, so it counts as `some`. */
export function supportOf(node: Job['node']): 'all' | 'some' | 'none' {
  const lowest = node && minVersion(node.range);
  if (!node || !lowest) return 'some';
  if (satisfies(lowest, REQUIRES_ESM)) return 'all';
  const namesOnlyMajor = !new RegExp(`\\b${lowest.major}\\.\\d`).test(node.range);
  return namesOnlyMajor && intersects(`${lowest.major}.x`, REQUIRES_ESM) ? 'some' : 'none';
}
