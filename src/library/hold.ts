import coerce from 'semver/functions/coerce.js';
import valid from 'semver/functions/valid.js';
import gtr from 'semver/ranges/gtr.js';
import { dependencyRows } from '../candidates/dependency-rows.ts';
import { sortedBy, uniqueBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { didYouMean } from '../host/suggestion.ts';
import { splitDescriptor } from '../managers/specifier.ts';
import { writeHold } from '../project/holds/config-edit.ts';
import { CONFIG_FILE, HOLD_FIELDS, isNamePattern } from '../project/holds/config.ts';
import type { HoldEntry, HoldsReport } from '../project/holds/holds.schema.ts';
import { holdsOf } from '../project/holds/holds.ts';
import { wildcard } from '../project/holds/patterns.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';
import { hiddenCures } from './hidden-cures.ts';

export interface HoldOptions extends ProjectOptions {
  reason: string;
  /** The last day on which the hold applies, as `2027-06-01`. */
  until?: string;
}

/** Lists apm's own holds, and other tools' holds that apply to a dependency. It warns if one hides a cure. */
export async function holds(options: ProjectOptions = {}): Promise<HoldsReport> {
  const context = await openContext(options);
  const parts = await Promise.all(context.roots.map((root) => holdsIn(context, root)));
  const inForce = parts.flatMap((part) => part.holds).filter(({ hasRunOut }) => !hasRunOut);
  const hidden = await hiddenCures(context, (name) => inForce.some((each) => wildcard(each.name)(name)));
  return {
    schemaVersion: 1,
    change: null,
    holds: sortedBy(
      uniqueBy(
        parts.flatMap((part) => part.holds),
        (each) => JSON.stringify(each),
      ),
      ({ name }) => name,
      ({ source }) => source,
      ({ range }) => range ?? '',
    ),
    warnings: sortedBy(
      uniqueBy([...parts.flatMap(({ warnings }) => warnings), ...hidden], ({ message }) => message),
      ({ message }) => message,
    ),
  };
}

/** Keeps `name` where it is, or `name@range` within that range. It replaces an earlier hold of that name. */
export async function hold(selection: string, options: HoldOptions): Promise<HoldsReport> {
  const { name, rest: range } = splitDescriptor(selection);
  const { reason, until } = options;
  if (!isNamePattern(name)) throw wrongCall(`"${selection}" is not a package.`);
  if (!reason?.trim()) throw wrongCall('A hold needs a reason, for whoever finds it later.');
  const entry: HoldEntry = { ...(range !== null && { range }), reason, ...(until !== undefined && { until }) };
  for (const key of ['range', 'until'] as const) {
    const [expected, fits] = HOLD_FIELDS[key];
    if (!fits(entry[key] ?? null)) throw wrongCall(`"${entry[key]}" is not ${expected}.`);
  }
  const root = await rootWith(await openContext(options), name);
  await writeHold(root, name, entry);
  return { ...(await holds(options)), change: { action: 'held', name, file: projectPath(root, CONFIG_FILE) } };
}

/** Lifts a hold of apm's own. Another tool's file is never written. */
export async function releaseHold(selection: string, options: ProjectOptions = {}): Promise<HoldsReport> {
  const { name } = splitDescriptor(selection);
  for (const root of (await openContext(options)).roots) {
    if (!(await holdsOf(root)).own.some((each) => each.name === name)) continue;
    await writeHold(root, name, undefined);
    return { ...(await holds(options)), change: { action: 'released', name, file: projectPath(root, CONFIG_FILE) } };
  }
  const all = (await holds(options)).holds;
  const other = all.find((each) => wildcard(each.name)(name));
  const elsewhere =
    other?.name === name ? `It is held by ${other.source}: lift it there.` : other && `It is held as ${other.name}.`;
  throw new ApmError('no-such-hold', `${CONFIG_FILE} has no hold on ${name}.`, {
    hint:
      elsewhere ??
      didYouMean(
        name,
        all.map((each) => each.name),
      ) ??
      '`apm hold` lists the holds.',
  });
}

async function holdsIn(context: Context, root: InstallRoot): Promise<Pick<HoldsReport, 'holds' | 'warnings'>> {
  const { own, on, unread } = await holdsOf(root);
  const rows = dependencyRows(await context.inventoryOf(root), context.workspace);
  const others = rows.flatMap((row) =>
    // If nothing is locked or installed, the lowest version of the declared range is used.
    on({ ...row, from: valid(row.current) ?? coerce(row.declarations[0].specifier.range)?.version ?? '0.0.0' })
      .filter((each) => !own.some((mine) => mine === each))
      .map((each) => ({ ...each, name: row.name, hasRunOut: false })),
  );
  const listed = [...own, ...others].map(({ name, range, reason, source, until, hasRunOut }) => ({
    name,
    range,
    reason,
    source,
    until,
    hasRunOut,
  }));
  const passed = own.flatMap(({ name, range, hasRunOut }) =>
    rows.flatMap(({ name: held, current }) =>
      !hasRunOut && range !== null && wildcard(name)(held) && current && valid(current) && gtr(current, range)
        ? {
            code: 'hold-passed',
            message: `${held} is at ${current}, which is above ${range}. The hold keeps it there, and moves nothing down.`,
          }
        : [],
    ),
  );
  return { holds: listed, warnings: [...unread, ...passed] };
}

/** The first install root that declares the package, or else that locks it. */
async function rootWith(context: Context, name: string): Promise<InstallRoot> {
  const inventories = await Promise.all(context.roots.map(context.inventoryOf));
  const homes = [
    ...inventories.flatMap(({ root, direct }) => direct.map(({ declaration }) => ({ root, name: declaration.name }))),
    ...inventories.flatMap(({ root, lock }) =>
      [...(lock?.graph?.instances.values() ?? [])].map((each) => ({ root, name: each.name })),
    ),
  ];
  const matches = wildcard(name);
  const home = homes.find((each) => matches(each.name));
  if (home) return home.root;
  throw new ApmError('unknown-package', `This project has no dependency named ${name}.`, {
    hint:
      didYouMean(
        name,
        homes.map((each) => each.name),
      ) ?? '`apm list` shows what can move.',
  });
}

function wrongCall(message: string): ApmError {
  return new ApmError('invalid-option', message, {
    hint: 'Write it as: apm hold NAME[@RANGE] --reason TEXT [--until DATE]',
  });
}
