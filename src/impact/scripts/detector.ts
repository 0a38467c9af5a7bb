import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { filesAt } from '../../modules/resolve.ts';
import { rulesOf } from '../../modules/rules.ts';
import { isApplicationCode } from '../../usage/analyzers.ts';
import { listedTool } from '../../usage/tooling/tools.ts';
import type { ToolingUse } from '../../usage/usage-index.ts';
import type { Change } from '../change.ts';
import { isCompatible } from '../configs/versions.ts';
import { type Detection, joined } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Side, Sides } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Workspace } from '../workspace.ts';
import { Installed, failureOf } from './installed.ts';
import type { ScriptOutcome } from './outcome.ts';
import { judgePreload } from './preloads.ts';
import { ToolProgram } from './program.ts';
import { type Judged, judgeWords } from './words.ts';

type Use = ToolingUse & { target: string };
type Command = NonNullable<ToolingUse['command']>;

/**
 * Checks the commands and preloads of scripts against both versions. The flags of `tsc` are checked with the compiler
 * options instead.
 */
export function detectInScripts(workspace: Workspace): Partial<Detection> {
  const scripts = new Scripts(workspace);
  const uses = workspace.job.tooling.filter(({ by, name }) => by === 'script' && name !== 'typescript');
  return joined(uses.map((use) => detectionOf(use, scripts.judge(use))));
}

class Scripts {
  readonly #workspace: Workspace;
  readonly #installed = new Map<MountedPackage, Installed>();
  readonly #programs = new Map<Installed, Map<string, ToolProgram>>();
  readonly #isSame = new Map<string, boolean>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** An index of -1 stands for the use as a whole. Null where a version can't be read. */
  judge(use: Use): Judged[] | null {
    const { name, command, preload } = use;
    const folder = this.#workspace.pathOf(use.workspace);
    const [before, after] = (['before', 'after'] as const).map((side) => this.#seen(side, folder, name));
    if (!before?.manifest || !after?.manifest) return null;
    const versions = { before, after };
    if (command) {
      const mayJudgeAnew =
        this.#asksOfFiles(name, command, folder) &&
        !isCompatible(before.mounted.version, after.mounted.version) &&
        !this.#same(versions);
      const doubt = `Only running ${after.label} can show whether the project's files still pass.`;
      const doubts = mayJudgeAnew ? whole({ doubt, isFamiliar: true }) : [];
      if (mayJudgeAnew && this.#workspace.isProbe) return doubts;
      return [...doubts, ...this.#judgeCommand(use, command, versions, folder)];
    }
    if (preload) return whole(judgePreload(preload, name, versions, `${folder}/package.json`));
    return whole(this.#same(versions) ? null : { doubt: 'What the command does with it was not followed.' });
  }

  /**
   * Whether a command may ask things of the project's files which show in no flag, config or import. A framework is known
   * by building the very code that imports it.
   */
  #asksOfFiles(name: string, { program, words }: Command, folder: string): boolean {
    const tool = listedTool(program);
    if (tool?.judges || tool?.takesCode) return true;
    if (words[0]?.text !== 'build') return false;
    if (tool) return true;
    return [...this.#workspace.imports.packages].some(
      ([path, names]) => names.includes(name) && isApplicationCode(posix.relative(folder, path)),
    );
  }

  #judgeCommand({ name }: Use, command: Command, versions: Sides<Installed>, folder: string): Judged[] {
    const { before, after } = versions;
    const bin = command.program;
    // The command belongs to another tool, which forwards its arguments to this package.
    const isHelper = !command.isPath && !before.bins.has(bin) && command.others.length > 0;
    const [old, fresh] = [before, after].map((one) =>
      entryOf(one, name, isHelper ? { ...command, isByName: true } : command),
    );
    if (old === undefined) return whole({ doubt: `${before.label} has no command ${bin}.` });
    if (fresh === undefined) return whole(this.#lost(command, versions, folder));
    if (after.mount.kindOf(fresh) !== 'file')
      return whole({ doubt: `${after.label} does not ship the file of ${bin}.` });

    const failure = !failureOf(before.mount, old) && failureOf(after.mount, fresh);
    if (failure) {
      const change: Change = {
        kind: 'command-fails',
        name: bin,
        statement: failure.statement,
        throws: failure.message,
      };
      const said = failure.message && `: ${failure.message}`;
      return whole({
        level: 'breaking',
        change,
        proof: `In ${after.label}, ${bin} only ends with an error${said || '.'}`,
      });
    }
    const words = command.words.map(({ text }) => text);
    const isSame = posix.relative(before.folder, old) === posix.relative(after.folder, fresh) && this.#same(versions);
    if (isSame) return words.map((word, index) => ({ index, name: /^--[\w-]+/.exec(word)?.[0], outcome: null }));
    const programs = { before: this.#programOf(before, old), after: this.#programOf(after, fresh) };
    const isPath = (word: string): boolean => before.mount.kindOf(posix.join(folder, word)) !== null;
    return judgeWords({ programs, bin, words, isPath, isShared: command.others.length > 0 });
  }

  #lost({ program, isPath, others }: Command, { before, after }: Sides<Installed>, folder: string): ScriptOutcome {
    const change: Change = { kind: 'command-removed', name: program, owner: null };
    if (isPath)
      return { level: 'breaking', change, proof: `${before.label} has this file, and ${after.label} does not.` };
    const beside = [...others, ...Object.keys(this.#workspace.job.movers)].flatMap(
      (name) => this.#seen('after', folder, name) ?? [],
    );
    const heir = [...beside, ...after.dependencies].find(({ bins }) => bins.has(program));
    if (heir) return { doubt: `${program} is now only a command of ${heir.label}.` };
    const left = [...after.bins.keys()].join(', ') || 'none';
    return { level: 'breaking', change, proof: `${before.label} has the bin ${program}. ${after.label} has ${left}.` };
  }

  #seen(side: Side, folder: string, name: string): Installed | undefined {
    const mount = this.#workspace.mounts[side];
    const mounted = mount.packageSeenFrom(folder, name);
    return mounted && remembered(this.#installed, mounted, () => new Installed(mount, mounted));
  }

  #programOf(home: Installed, entry: string): ToolProgram {
    const known = remembered(this.#programs, home, () => new Map<string, ToolProgram>());
    return remembered(known, entry, () => new ToolProgram(home, entry));
  }

  #same({ before, after }: Sides<Installed>): boolean {
    return remembered(this.#isSame, `${before.folder} ${after.folder}`, () => before.isSameAs(after));
  }
}

function whole(outcome: ScriptOutcome): Judged[] {
  return [{ index: -1, outcome }];
}

/** The file that a command starts. */
function entryOf(
  { bins, folder, mount }: Installed,
  name: string,
  { program, isPath, isByName }: Command,
): string | undefined {
  if (!isPath)
    return (
      bins.get(program) ??
      (isByName
        ? new Set(bins.values()).size === 1
          ? [...bins.values()][0]
          : bins.get(posix.basename(name))
        : undefined)
    );
  return filesAt(mount, posix.join(folder, program.slice(name.length)), rulesOf('require'))[0];
}

function detectionOf(use: Use, judged: Judged[] | null): Partial<Detection> {
  if (!judged) return {};
  const { file, line, column, target, command } = use;
  const place: Site = { file, line, column, via: 'script' };
  const detection = joined([{ checked: [{ ...place, target }] }]);
  for (const { index, name, outcome } of judged) {
    const word = command?.words[index];
    // That word is judged where it is written.
    if (word?.at === null) continue;
    const site = { ...place, ...word?.at };
    if (name && command) detection.reaches.push({ ...site, target, name, owners: [command.program] });
    if (outcome && 'doubt' in outcome)
      detection.unchecked.push({
        ...place,
        target,
        reason: 'unconfirmed',
        message: outcome.doubt,
        isFamiliar: outcome.isFamiliar,
      });
    else if (outcome) detection.symptoms.push({ ...outcome, target, basis: 'data', sites: [site] });
  }
  return detection;
}
