import { resolve } from 'node:path';
import major from 'semver/functions/major.js';
import { ApmError, messageOf } from '../host/errors.ts';
import { plainLine, plainText, shellWord, withoutCredentials } from '../host/plain-text.ts';
import { run } from '../host/processes.ts';
import type { BuildRules } from '../managers/build-rules.ts';
import type { InstallOptions, ManagerCall, Resolver } from '../managers/resolver.ts';
import { type ManagerProgram, findManagerProgram } from '../plan/staging/manager-program.ts';
import type { ProjectCopy } from '../project/copy/project-copy.ts';
import type { InstallResult } from './apply.schema.ts';
import type { Checkout } from './checkout.ts';
import { withManagerOnPath } from './manager-path.ts';
import { secretsAround } from './secrets.ts';

export interface ManagerRun {
  /** Null where it could not start, or a signal ended it. */
  status: number | null;
  /** The end of both its streams, without credentials. */
  output: string;
}

const OUTPUT_LINES = 60;
const OUTPUT_CHARACTERS = 64 * 1024;

export const NO_INSTALL: InstallResult = {
  status: 'skipped',
  command: null,
  ranScripts: false,
  rebuildCommand: null,
  unbuilt: [],
  isPutBack: false,
  output: null,
};

/** The calls that run the skipped scripts, as a person would type them in the project's folder. */
export async function rebuildLine({ inventory: { root, lock } }: Checkout, { rebuild }: BuildRules): Promise<string> {
  const { command } = (await root.manager.loadResolver()).requirement(root, lock);
  const calls = rebuild.map((args) => [command, ...args]);
  return [...(root.path === '.' ? [] : [['cd', root.path]]), ...calls]
    .map((words) => words.map(shellWord).join(' '))
    .join(' && ');
}

/** The project's own package manager, run in the project itself. */
export class Installer {
  readonly name: string;
  readonly #checkout: Checkout;
  readonly #resolver: Resolver;
  readonly #program: ManagerProgram;

  /** Returns the error instead of throwing it, because some callers can go on without a manager. */
  static async find(checkout: Checkout): Promise<Installer | ApmError> {
    const { directory, inventory, registry, registryUrl, signal, onProgress } = checkout;
    const resolver = await inventory.root.manager.loadResolver();
    const requirement = resolver.requirement(inventory.root, inventory.lock);
    const search = {
      projectDirectory: directory,
      lookups: registry.lookups,
      registry: registryUrl,
      signal,
      onProgress,
    };
    const program = await findManagerProgram(requirement, search);
    return 'missing' in program
      ? new ApmError('manager-missing', program.missing, { exitStatus: 1 })
      : new Installer(requirement.command, checkout, resolver, program);
  }

  /** Like `find`, but it throws where there is no manager. */
  static async open(checkout: Checkout): Promise<Installer> {
    const installer = await Installer.find(checkout);
    if (installer instanceof ApmError) throw installer;
    return installer;
  }

  private constructor(name: string, checkout: Checkout, resolver: Resolver, program: ManagerProgram) {
    this.name = name;
    this.#checkout = checkout;
    this.#resolver = resolver;
    this.#program = program;
  }

  /** The same manager, run in a copy of the project. `signal` replaces the checkout's own. */
  inCopy(copy: ProjectCopy, signal: AbortSignal | undefined = this.#checkout.signal): Installer {
    const { inventory } = this.#checkout;
    const root = { ...inventory.root, directory: resolve(copy.directory, inventory.root.path) };
    const checkout = { ...this.#checkout, signal, directory: copy.directory, inventory: { ...inventory, root } };
    const program = { ...this.#program, env: copy.environment(this.#program.env) };
    return new Installer(this.name, checkout, this.#resolver, program);
  }

  get major(): number {
    return major(this.#program.version);
  }

  commandLine(runScripts: boolean): string {
    const { args } = this.#resolver.frozenInstall(this.#options(runScripts));
    return withoutCredentials([this.name, ...args.map(shellWord)].join(' '));
  }

  /**
   * Installs the lock that is on disk. It does not throw on a failure or an abort, because the caller must still
   * restore files.
   */
  install(runScripts: boolean): Promise<InstallResult> {
    const call = this.#resolver.frozenInstall(this.#options(runScripts));
    return this.#runAll([call], { ...NO_INSTALL, command: this.commandLine(runScripts), ranScripts: runScripts });
  }

  async rebuild(rules: BuildRules): Promise<InstallResult> {
    const { env } = this.#resolver.frozenInstall(this.#options(true));
    const calls = rules.rebuild.map((args) => ({ args, env }));
    return this.#runAll(calls, { ...NO_INSTALL, command: await this.rebuildLine(rules), ranScripts: true });
  }

  rebuildLine(rules: BuildRules): Promise<string> {
    return rebuildLine(this.#checkout, rules);
  }

  /** All that the manager prints, or null where it fails. */
  async ask(args: string[], cwd: string): Promise<string | null> {
    const { status, stdout } = await run(this.#program, args, {
      cwd,
      env: this.#program.env,
      signal: this.#checkout.signal,
    });
    return status === 0 ? plainText(stdout) : null;
  }

  async run(
    { args, env }: ManagerCall,
    cwd: string,
    stage: string,
    endsLeftovers: boolean = false,
  ): Promise<ManagerRun> {
    const { signal, onProgress } = this.#checkout;
    let output = '';
    onProgress?.({
      stage,
      message: plainLine(`Running ${this.name} ${args.filter((arg) => arg[0] !== '-').join(' ')}`),
    });
    const onOutput = (text: string): void => void (output = (output + text).slice(-OUTPUT_CHARACTERS));
    const status = await withManagerOnPath(this.name, this.#program, (PATH) =>
      run(this.#program, args, {
        cwd,
        env: { ...this.#program.env, PATH, PWD: cwd, INIT_CWD: cwd, ...env },
        signal,
        onOutput,
        endsLeftovers,
      }),
    ).then(
      (result) => result.status,
      (error: unknown) => {
        output += messageOf(error);
        return null;
      },
    );
    const lines = withoutCredentials(plainText(output), secretsAround(this.#checkout, cwd)).trim().split('\n');
    return { status, output: lines.slice(-OUTPUT_LINES).join('\n') };
  }

  async #runAll(calls: ManagerCall[], result: InstallResult): Promise<InstallResult> {
    for (const call of calls) {
      const { status, output } = await this.run(call, this.#checkout.inventory.root.directory, 'install');
      if (status === 0) continue;
      return this.#checkout.signal?.aborted
        ? { ...result, status: 'interrupted' }
        : { ...result, status: 'failed', output };
    }
    return { ...result, status: 'done' };
  }

  #options(runScripts: boolean): InstallOptions {
    const { inventory, registry, registryUrl } = this.#checkout;
    const { offline } = registry.lookups.settings;
    return { root: inventory.root, managerVersion: this.#program.version, runScripts, offline, registry: registryUrl };
  }
}
