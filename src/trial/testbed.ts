import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { carryOver } from '../apply/builds/carry-over.ts';
import { hasProjectScripts } from '../apply/builds/survey.ts';
import type { Checkout } from '../apply/checkout.ts';
import type { Installer } from '../apply/installer.ts';
import type { PreparedInstall } from '../apply/preparation.ts';
import { MINUTE } from '../host/limits.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type ProjectCopy, withProjectCopy } from '../project/copy/project-copy.ts';
import { INSTALL } from './runs.ts';
import type { ScriptFailure } from './try.schema.ts';

export interface TestbedSetup extends Pick<PreparedInstall, 'installer' | 'site' | 'today'> {
  checkout: Checkout;
  /** The folder whose scripts run, relative to the project. */
  workspace: string;
  /** In order. One that is not asked for still runs before one that is, which may need what it builds. */
  scripts: string[];
  runScripts: boolean;
  /** The seconds for each run of a script. */
  timeout: number | undefined;
}

/** The project under some of a plan's upgrades. */
export interface Variant {
  changes: { path: string; after: string | null }[];
  planned: Inventory;
}

export type RunVariant = (
  variant: Variant,
  scripts: string[],
  tell: (step: string) => void,
) => Promise<ScriptFailure[]>;

const LONGEST_MS = 30 * MINUTE;
/** A script that has passed gets ten times what it took, and at least this. */
const SHORTEST_MS = MINUTE;

/**
 * Each run starts from a copy of the files as they were at first, so that neither an earlier run nor an edit by the
 * user affects it.
 */
export function withTestbed<T>(setup: TestbedSetup, work: (run: RunVariant) => Promise<T>): Promise<T> {
  const { checkout, site, today, runScripts, timeout } = setup;
  const { root } = checkout.inventory;
  const keepsBuilds = !runScripts && today.copies.length > 0 && (today.builds.length > 0 || hasProjectScripts(site));

  return withProjectCopy(checkout.directory, root, { ...checkout, withInstall: keepsBuilds }, (copy) => {
    const [original, temporary] = ['original', 'tmp'].map((name) => join(dirname(copy.top), name)) as [string, string];
    const directory = resolve(copy.directory, root.path);
    const pathOf = (path: string): string => resolve(original, relative(copy.top, directory), path);
    const installed = new Set(['node_modules', ...today.places].map(pathOf));
    const limits = new Map(timeout === undefined ? [] : setup.scripts.map((name) => [name, timeout * 1000]));
    renameSync(copy.top, original);

    async function layOut({ changes }: Variant): Promise<void> {
      for (const folder of [copy.top, temporary]) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      mkdirSync(temporary);
      const filter = (path: string): boolean => !installed.has(path) && !checkout.signal?.aborted;
      await cp(original, copy.top, { recursive: true, verbatimSymlinks: true, filter });
      for (const { path, after } of changes) {
        if (after === null) rmSync(resolve(copy.directory, path), { force: true });
        else copy.write(path, after);
      }
    }

    /** `act` gives the output of a failure, and null for a pass. */
    async function step(
      script: string,
      act: (manager: Installer) => Promise<string | null>,
    ): Promise<ScriptFailure | null> {
      const started = performance.now();
      const limit = AbortSignal.timeout(Math.ceil(limits.get(script) ?? LONGEST_MS));
      const signal = AbortSignal.any([limit, ...(checkout.signal ? [checkout.signal] : [])]);
      const output = await act(setup.installer.inCopy(forScripts(copy, temporary), signal));
      checkout.signal?.throwIfAborted();
      if (output === null) {
        if (script !== INSTALL && !limits.has(script))
          limits.set(script, Math.max(SHORTEST_MS, 10 * (performance.now() - started)));
        return null;
      }
      const own = limit.aborted ? output.replace(limit.reason.message, '') : output;
      return { script, output: copy.withoutPaths(own).trim(), timedOut: limit.aborted };
    }

    const install = (): Promise<ScriptFailure | null> =>
      step(INSTALL, async (manager) => {
        const { status, output } = await manager.install(runScripts);
        // The line that names the manager's log is dropped, because it contains the time and would differ on every run.
        return status === 'done' ? null : (output ?? '').replace(/^.*\.log\b.*$/gm, '');
      });

    return work(async (variant, scripts, tell) => {
      tell('installing');
      await layOut(variant);
      // Once more after a failure, since the network is a likely cause.
      const uninstalled = (await install()) && (await layOut(variant).then(install));
      if (uninstalled) return [uninstalled];
      if (keepsBuilds) {
        const inventory = { ...variant.planned, root: { ...variant.planned.root, directory } };
        await carryOver({ survey: today, pathOf }, checkout.inventory, { ...site, inventory }, false);
      }
      const failures: ScriptFailure[] = [];
      for (const name of setup.scripts.slice(0, setup.scripts.findLastIndex((each) => scripts.includes(each)) + 1)) {
        tell(`running ${name}`);
        const failure = await step(name, async (manager) => {
          const cwd = resolve(copy.directory, setup.workspace);
          const { status, output } = await manager.run({ args: ['run', name] }, cwd, 'script', true);
          return status === 0 ? null : output;
        });
        if (failure && scripts.includes(name)) failures.push(failure);
      }
      return failures;
    });
  });
}

/** Sets `CI`, without which test runners watch for ever. Their temporary files are removed with the copy. */
function forScripts(copy: ProjectCopy, TMPDIR: string): ProjectCopy {
  return { ...copy, environment: (env) => ({ CI: 'true', ...copy.environment(env), TMPDIR }) };
}
