import { formatBytes } from '../host/limits.ts';
import { workspaceInWords } from '../host/plain-text.ts';
import type { Task } from '../host/task.ts';
import { labelOf } from '../managers/lock-graph.ts';
import { ownerFinder } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import { type Gap, countUses, sortSkipped } from './coverage.ts';
import type { Coverage, Finding } from './findings.schema.ts';
import { findingsOf } from './findings.ts';
import type { Reach } from './job.ts';
import { type JobInputs, jobsFor } from './jobs.ts';
import { groupsOf } from './joint-jobs.ts';
import { layoutsOf } from './mount/layout.ts';
import { moverNamed } from './movers.ts';
import { type MissingPackage, PackageSupply } from './package-supply.ts';
import type { ResourceOptions } from './workers/memory.ts';
import { runJobs } from './workers/pool.ts';
import type { Fetcher, Outcome } from './workers/worker-process.ts';

/** What the packages' own code and types show. Release notes come on top. */
export interface Analysis {
  findings: Finding[];
  coverage: Omit<Coverage, 'missingNotes'>;
  reaches: Reach[];
}

type Skip = Coverage['skipped'][number];

export async function analyse(
  inputs: JobInputs,
  registry: Registry,
  options: ResourceOptions & Task,
): Promise<Analysis> {
  const { project, upgrade, movers, usage } = inputs;
  const jobs = await jobsFor(inputs, options);
  const setup = { layouts: layoutsOf(upgrade), overlay: jobs[0]?.overlay ?? {} };
  const supply = new PackageSupply(registry, upgrade, options);
  const fetch: Fetcher = (side, id) => supply.folderOf(side, id);
  const { attempts, reservation } = await runJobs(groupsOf(jobs, project.files), { ...options, setup, fetch });
  const results = attempts.flatMap(({ outcome }) => (outcome.kind === 'done' ? outcome.result : []));

  const workspaces = attempts.flatMap(({ job, outcome }) =>
    job.workspaces.flatMap((name) => workspaceSkip(name, outcome, reservation)),
  );
  const files = [
    ...usage.warnings.map(({ file, code, message }) => ({ file, reason: code, message })),
    ...results.flatMap(({ unread }) => unread),
  ].map(({ file, reason, message }): Skip => ({ kind: 'file', name: file, reason, message }));
  // A package that is absent on one side alone would look like a break, so nothing is claimed about its target.
  const lost = new Map<string, Gap>();
  const packages = supply.missing.flatMap((missing) => {
    const mover = moverNamed(movers, missing.instance.name);
    const moves = mover !== undefined && mover.relation !== 'above';
    if (moves) lost.set(mover.target, packageSkip(missing));
    return moves || missing.instance.source === 'registry' ? packageSkip(missing) : [];
  });

  const ownerOf = ownerFinder(project);
  const workspaceOf = (file: string): string => ownerOf(file)?.path ?? '.';
  const symptoms = results.flatMap((result) => result.symptoms).filter(({ target }) => !lost.has(target));
  const findings = findingsOf(symptoms, workspaceOf);
  const gapAt = (target: string, workspace: string, file: string): Gap | undefined =>
    lost.get(target) ?? workspaces.find(({ name }) => name === workspace) ?? files.find(({ name }) => name === file);
  return {
    findings,
    reaches: results.flatMap(({ reaches }) => reaches),
    coverage: {
      ...countUses({ usage, movers, findings, results, gapAt, workspaceOf }),
      skipped: sortSkipped([...workspaces, ...files, ...packages]),
    },
  };
}

function workspaceSkip(name: string, outcome: Outcome, reservation: number): Skip[] {
  const label = workspaceInWords(name);
  if (outcome.kind === 'failed') {
    return [
      { kind: 'workspace', name, reason: 'analysis-failed', message: `Can't analyse ${label}: ${outcome.message}.` },
    ];
  }
  if (outcome.kind !== 'memory') return [];
  const estimate = formatBytes(Math.max(outcome.estimate, reservation));
  const message = `Analysing ${label} needs an estimated ${estimate} or more, and ${formatBytes(reservation)} of memory is available to it.`;
  return [{ kind: 'workspace', name, reason: 'memory', message }];
}

function packageSkip({ instance, code, message }: MissingPackage): Skip {
  return {
    kind: 'package',
    name: instance.name,
    reason: code,
    message: `Can't read ${labelOf(instance)}: ${message}.`,
  };
}
