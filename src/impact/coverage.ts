import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import type { Coverage, Finding } from './findings.schema.ts';
import { type WorkspaceResult, lineOf } from './job.ts';
import { type Movers, moverNamed } from './movers.ts';

export type Gap = Pick<Coverage['unchecked'][number], 'reason' | 'message'>;

export interface CoverageInputs {
  usage: UsageIndex;
  movers: Movers;
  findings: Finding[];
  results: WorkspaceResult[];
  /** What kept a whole target, workspace or file from being analysed. */
  gapAt(target: string, workspace: string, file: string): Gap | undefined;
  workspaceOf(file: string): string;
}

const UNTYPED: Gap = {
  reason: 'any',
  message: "No types describe it, and its value can't be followed into the package.",
};

/** Counts the uses of the targets, and names each that was not held against the new version. */
export function countUses(inputs: CoverageInputs): Pick<Coverage, 'uses' | 'checked' | 'unchecked'> {
  const { usage, movers, findings, results, gapAt, workspaceOf } = inputs;
  const broken = new Set(
    findings.filter(({ level }) => level === 'breaking').flatMap(({ sites }) => sites.map(lineOf)),
  );
  const checked = new Set(results.flatMap(({ checkedLines }) => checkedLines));
  const blind = new Map(
    results
      .flatMap((result) => result.blind)
      .filter((spot) => !broken.has(lineOf(spot)))
      .map((spot) => [`${spot.target} ${lineOf(spot)}`, spot]),
  );
  // Mending a broken import is what its uses wait for, so they count with it.
  const brokenImports = new Set(
    usage.imports.filter((one) => broken.has(lineOf(one))).map(({ file, specifier }) => `${file} ${specifier}`),
  );

  const uses = usage.uses.flatMap((use) => {
    const mover = moverNamed(movers, use.name);
    if (!mover || (mover.relation === 'above' && !mover.isOnlyWayIn)) return [];
    const isJudged =
      broken.has(lineOf(use)) || checked.has(lineOf(use)) || brokenImports.has(`${use.file} ${use.specifier}`);
    const gap =
      gapAt(mover.target, use.workspace, use.file) ??
      blind.get(`${mover.target} ${lineOf(use)}`) ??
      (isJudged ? undefined : UNTYPED);
    return [{ ...use, target: mover.target, gap }];
  });
  const indexed = new Set(uses.map((use) => `${use.target} ${lineOf(use)}`));
  const further = [...blind].filter(([key]) => !indexed.has(key)).map(([, spot]) => ({ ...spot, gap: spot }));

  const unchecked = [...uses, ...further].flatMap(({ file, line, column, target, gap }) =>
    gap
      ? [
          {
            file,
            line,
            column,
            package: target,
            workspace: workspaceOf(file),
            reason: gap.reason,
            message: gap.message,
          },
        ]
      : [],
  );
  const total = uses.length + further.length;
  return {
    uses: total,
    checked: total - unchecked.length,
    unchecked: sortedBy(
      unchecked,
      ({ file }) => file,
      ({ line }) => line,
      ({ column }) => column,
    ),
  };
}

export function sortSkipped(skipped: Coverage['skipped']): Coverage['skipped'] {
  const unique = uniqueBy(skipped, ({ kind, name }) => `${kind} ${name}`);
  return sortedBy(
    unique,
    ({ kind }) => kind,
    ({ name }) => name,
  );
}
