import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isInside, readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import { plainText, withoutCredentials } from '../../host/plain-text.ts';
import { type RunResult, run } from '../../host/processes.ts';
import type { Task } from '../../host/task.ts';
import { inCleanForm } from '../../host/text-form.ts';
import type { ManagerCall, Stage } from '../../managers/resolver.ts';
import { withSpecifier } from '../../managers/specifier-edit.ts';
import type { InstallRoot } from '../../project/install-root.ts';
import { secretsIn } from '../../registry/npmrc.ts';
import { Blocked, NotCached } from '../blockers.ts';
import type { Blocker } from '../resolution.schema.ts';
import { localFilesOf } from './local-files.ts';
import type { ManagerProgram } from './manager-program.ts';

export interface StageSetup
  extends
    Task,
    Pick<Stage, 'graph' | 'lockfile' | 'trustProject' | 'offline' | 'registry' | 'registryConfig' | 'releaseAge'> {
  root: InstallRoot;
  lockText: string | null;
  program: ManagerProgram;
  command: string;
  offlineMiss: RegExp;
}

const RESOLVER_TIMEOUT_MS = 15 * 60_000;
const OUTPUT_LINES = 12;

/** Lays out a copy of the root in the scratch folder. `peerRefusal` is what the manager said, where it refused. */
export function buildStage(scratch: string, setup: StageSetup): Stage & { peerRefusal: string | null } {
  const { root, program, command, signal } = setup;
  const localFiles = localFilesOf(root);
  const directory = placeFor(scratch, root, [...localFiles, ...root.manifests.keys()]);
  const inStage = (path: string): string => {
    if (!isInside(scratch, resolve(directory, path))) fail(`${path} lies too far outside the project to be staged.`);
    mkdirSync(dirname(resolve(directory, path)), { recursive: true });
    return resolve(directory, path);
  };
  const wordsOf = (result: RunResult): string => managerWords(result, directory, secretsIn(setup.registryConfig));

  const stage: Stage & { peerRefusal: string | null } = {
    ...setup,
    directory,
    managerVersion: program.version,
    peerRefusal: null,
    read: (path) => readTextFile(directory, path, LIMITS.lockBytes)?.text ?? null,
    write: (path, text) => writeFileSync(inStage(path), text),
    // Links are copied as what they point to, so that nothing in the stage leads back into the project.
    copy: (path) =>
      cpSync(resolve(root.directory, path), inStage(path), {
        recursive: true,
        dereference: true,
        filter: (source) => !/^(?:node_modules|\.git)$/.test(basename(source)),
      }),
    setSpecifier: async ({ file, keys }, specifier) =>
      stage.write(file, await withSpecifier({ path: file, text: stage.read(file) ?? '' }, keys, specifier)),
    async attempt({ args, env }: ManagerCall) {
      const result = await run(program, args, {
        cwd: directory,
        env: { ...program.env, PWD: directory, INIT_CWD: directory, ...env },
        signal,
        timeoutMs: RESOLVER_TIMEOUT_MS,
      });
      if (result.timedOut) fail(`${command} gave no answer in ${RESOLVER_TIMEOUT_MS / 60_000} minutes.`);
      return result;
    },
    async run(call) {
      const result = await stage.attempt(call);
      if (result.status === 0) return result;
      const message = `${command} ${program.version} failed in staging:\n${wordsOf(result)}`;
      const isMiss = setup.offline && setup.offlineMiss.test(result.stdout + result.stderr);
      throw new (isMiss ? NotCached : Blocked)('resolver-failed', message);
    },
    fail,
    notePeerRefusal(result) {
      stage.peerRefusal = `${command} ${program.version} would refuse to install this lock:\n${wordsOf(result)}`;
    },
  };

  for (const file of localFiles) stage.copy(file);
  for (const { path, text } of root.manifests.values()) if (text !== '') stage.write(path, inCleanForm(text));
  if (setup.lockText !== null) stage.write(setup.lockfile, inCleanForm(setup.lockText));
  return stage;
}

function fail(message: string, code: Blocker['code'] = 'resolver-failed'): never {
  throw new Blocked(code, message);
}

/**
 * The stage has the root's folder name, and is nested deep enough that the project's `../` paths stay inside the
 * scratch folder.
 */
function placeFor(scratch: string, root: InstallRoot, paths: string[]): string {
  const levelsUp = paths.reduce(
    (most, path) => Math.max(most, path.split('/').filter((part) => part === '..').length),
    0,
  );
  return join(
    scratch,
    ...root.directory
      .split(sep)
      .slice(1)
      .slice(-1 - levelsUp),
  );
}

/** The manager's own account of a failure, without credentials and without what differs from run to run. */
function managerWords({ stdout, stderr, status }: RunResult, directory: string, secrets: string[]): string {
  const lines = withoutCredentials(plainText(`${stdout}\n${stderr}`), secrets)
    .replaceAll(directory, '.')
    .split('\n')
    .map((line) => line.trimEnd().slice(0, 300))
    .filter((line) => line !== '' && !/\blogs?\b|\bin \d+\.?\d*m?s\b|^\w+ error$|YN0000: [·┌└]/i.test(line));
  const firstError = lines.findIndex((line) => /\berr(?:or\b|!|_)/i.test(line));
  const kept = firstError < 0 ? lines.slice(-OUTPUT_LINES) : lines.slice(firstError, firstError + OUTPUT_LINES);
  return kept.join('\n') || `It ended with status ${status}, and said nothing.`;
}
