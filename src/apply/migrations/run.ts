import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { sortedUnique } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { exists, readTextFile } from '../../host/files.ts';
import { isObject, parseJsonObject } from '../../host/json.ts';
import { LIMITS, MINUTE } from '../../host/limits.ts';
import { plainText, withoutCredentials } from '../../host/plain-text.ts';
import { run } from '../../host/processes.ts';
import { changedBetween, stampsOf } from '../../host/stamps.ts';
import { inCleanForm, inFormOf } from '../../host/text-form.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import { inSuccession } from '../../plan-file/repairs.ts';
import { type ProjectCopy, withProjectCopy } from '../../project/copy/project-copy.ts';
import { listProjectFiles } from '../../project/project-files.ts';
import { changedInstallFields, editableReader } from '../admission/source-edits.ts';
import type { Checkout } from '../checkout.ts';
import { Installer } from '../installer.ts';
import { secretsAround } from '../secrets.ts';
import type { Migration } from './migration.schema.ts';
import type { PublishedMigration } from './published.ts';
import { MIGRATION_RUNNER } from './runner.ts';

export interface Migrated {
  /** The changes, relative to the source after the plan's own edits. */
  changes: FileChange[];
  results: Map<PublishedMigration, Migration>;
}

/** Everything that the plan would write, and separately its source edits. */
interface Start {
  written: FileChange[];
  edits: FileChange[];
}

const TIMEOUT_MS = 10 * MINUTE;
const OUTPUT_LINES = 12;

/** Installs the plan in a copy, with no install scripts, and runs the migrations there in turn, up to one that fails. */
export async function runMigrations(wanted: PublishedMigration[], start: Start, checkout: Checkout): Promise<Migrated> {
  const { directory, inventory, onProgress } = checkout;
  const installer = await Installer.open(checkout);
  return withProjectCopy(directory, inventory.root, checkout, async (copy) => {
    for (const { path, after } of start.written) {
      if (after === null) rmSync(resolve(copy.directory, path), { force: true });
      else copy.write(path, after);
    }
    const install = await installer.inCopy(copy).install(false);
    checkout.signal?.throwIfAborted();
    if (install.status !== 'done') {
      const output = copy.withoutPaths(install.output ?? '');
      throw new ApmError('install-failed', `The migrations need the plan installed, and that failed:\n${output}`, {
        hint: 'Nothing was changed.',
        exitStatus: 1,
      });
    }
    const migrated: Migrated = { changes: [], results: new Map() };
    for (const [done, one] of wanted.entries()) {
      onProgress?.({ stage: 'migrate', message: `Running ${one.listed.id}`, done, total: wanted.length });
      const harvest = watch(copy, checkout, inSuccession(start.edits, migrated.changes));
      const { isDone, output } = await runOne(one, copy, checkout);
      const { changes, leftOut } = isDone ? harvest() : { changes: [], leftOut: [] };
      const files = changes.map(({ path }) => path);
      migrated.results.set(one, { ...one.listed, status: isDone ? 'ran' : 'failed', files, leftOut, output });
      migrated.changes = inSuccession(migrated.changes, changes);
      if (!isDone) break;
    }
    return migrated;
  });
}

async function runOne(
  { listed, workspaces, ...entry }: PublishedMigration,
  copy: ProjectCopy,
  checkout: Checkout,
): Promise<{ isDone: boolean; output: string | null }> {
  const { inventory, signal } = checkout;
  const runner = join(dirname(copy.top), 'migrate.cjs');
  writeFileSync(runner, MIGRATION_RUNNER);
  const loader = resolve(copy.directory, inventory.root.path, '.pnp.cjs');
  const program = { file: process.execPath, args: [...(exists('.', loader) ? ['--require', loader] : []), runner] };
  // Nx would leave a daemon running in the copy.
  const env = copy.environment({ ...process.env, NX_DAEMON: 'false', NO_COLOR: '1' });
  const order = JSON.stringify({ owner: listed.package, ...entry });
  let [isDone, printed] = [true, ''];
  for (const workspace of workspaces) {
    const cwd = resolve(copy.directory, workspace);
    const { status, stdout, stderr, timedOut } = await run(program, [order], {
      cwd,
      env,
      signal,
      timeoutMs: TIMEOUT_MS,
    });
    printed += `${stdout}${stderr}${timedOut ? `It gave no answer in ${TIMEOUT_MS / MINUTE} minutes.` : ''}`;
    isDone &&= status === 0;
  }
  const lines = withoutCredentials(
    plainText(copy.withoutPaths(printed)),
    secretsAround(checkout, copy.directory),
  ).split('\n');
  return {
    isDone,
    output:
      lines
        .filter((line) => line.trim())
        .slice(-OUTPUT_LINES)
        .join('\n') || null,
  };
}

/**
 * Records the state of the copy. The function that it returns lists what has changed since, as edits of the project.
 */
function watch(
  copy: ProjectCopy,
  { directory, inventory: { root } }: Checkout,
  edits: FileChange[],
): () => { changes: FileChange[]; leftOut: string[] } {
  const members = root.workspaces.map(({ path }) => path);
  const stamps = (): Map<string, string> => stampsOf(copy.directory, listProjectFiles(copy.directory, members).files);
  const textInCopy = (path: string): string | null =>
    readTextFile(copy.directory, path, LIMITS.sourceBytes)?.text ?? null;
  const then = stamps();
  const manifests = new Map(
    [...then.keys()].filter((path) => posix.basename(path) === 'package.json').map((path) => [path, textInCopy(path)]),
  );
  const read = editableReader(directory, root, edits);

  return () => {
    const [changes, leftOut]: [FileChange[], string[]] = [[], []];
    for (const path of changedBetween(then, stamps())) {
      try {
        const [before, now] = [read(path), textInCopy(path)];
        if (posix.basename(path) !== 'package.json') {
          changes.push({ path, before, after: before && now ? inFormOf(before, now) : now });
          continue;
        }
        const old = manifests.get(path);
        if (!before || !old || !now) throw new ApmError('unsafe-plan', `${path} is added or removed.`);
        const refused = changedInstallFields(path, old, now);
        const [was, is] = [old, now].map((text) => parseJsonObject({ path, text }));
        const differences = differencesOf(was, is, []);
        const isRefused = ({ keys }: Difference): boolean => refused.includes(keys[0] ?? '');
        const told = ({ keys, value }: Difference): string =>
          `${path}: ${keys.join('.')} ${value === undefined ? 'removed' : `= ${JSON.stringify(value)}`}`;
        leftOut.push(...differences.filter(isRefused).map(told));
        changes.push({
          path,
          before,
          after: withValues(
            before,
            differences.filter((one) => !isRefused(one)),
          ),
        });
      } catch (error) {
        if (!(error instanceof ApmError)) throw error;
        leftOut.push(path);
      }
    }
    return { changes: changes.filter(({ before, after }) => before !== after), leftOut: sortedUnique(leftOut) };
  };
}

interface Difference {
  keys: string[];
  value: unknown;
}

function differencesOf(old: unknown, value: unknown, keys: string[]): Difference[] {
  if (isDeepStrictEqual(old, value)) return [];
  if (!isObject(old) || !isObject(value)) return [{ keys, value }];
  return Object.keys({ ...old, ...value }).flatMap((key) => differencesOf(old[key], value[key], [...keys, key]));
}

/** The copy's manifest already has the new versions, so the migration's changes are repeated in the user's own text. */
function withValues(text: string, differences: Difference[]): string {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  const edited = differences.reduce(
    (json, { keys, value }) => applyEdits(json, modify(json, keys, value, { formattingOptions })),
    inCleanForm(text),
  );
  return differences.length > 0 ? inFormOf(text, edited) : text;
}
