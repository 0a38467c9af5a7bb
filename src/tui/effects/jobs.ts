import type { ProjectOptions } from '../../library/context.ts';
import type { Inspector } from '../../library/inspector.ts';
import { chosenPreference } from '../../library/preferences.ts';
import { sparingly } from '../../library/sparing-progress.ts';
import type { Result } from '../state/results.ts';
import type { Job, Row } from '../state/state.ts';
import { applyOfferOf, runApply } from './apply-jobs.ts';
import type { BackgroundJob } from './background-jobs.ts';
import { runInspectorJob } from './inspector-jobs.ts';

type Report = (result: Result) => void;

/** Makes a job's library call. Each part of the library is loaded when it is first needed, after the first frame. */
export async function runJob(
  job: Exclude<Job, BackgroundJob>,
  options: ProjectOptions,
  report: Report,
  inspector: () => Promise<Inspector>,
): Promise<void> {
  switch (job.name) {
    case 'list':
      return followList(
        { ...options, refresh: options.refresh || (job.refresh && !options.offline) },
        job.isQuiet,
        report,
      );
    case 'hold': {
      const { hold, releaseHold } = await import('../../library/hold.ts');
      const { row, reason } = job;
      const { change } = await (reason === null
        ? releaseHold(row.name, options)
        : hold(row.name, { ...options, reason }));
      return report({ type: 'held', row, file: change?.file ?? '', isLifted: reason === null });
    }
    case 'versions': {
      const { versions } = await import('../../library/versions.ts');
      const found = await versions(job.row.name, scopedTo(job.row, options));
      return report({ type: 'versions', row: job.row, versions: found.versions });
    }
    case 'transitive': {
      const { transitivePackages } = await import('../../library/versions.ts');
      return report({ type: 'transitive', packages: await transitivePackages(options) });
    }
    case 'notes': {
      const { releaseNotes } = await import('../../library/release-notes.ts');
      const { row, from, to } = job;
      return report({
        type: 'notes',
        notes: await releaseNotes({ ...scopedTo(row, options), name: row.name, from, to }),
      });
    }
    case 'check-row': {
      const { check } = await import('../../library/check.ts');
      const { row, version, highestClean } = job;
      const { selectionsFor } = await import('../../candidates/candidates.ts');
      const checked = await check({ ...options, selections: selectionsFor(row, version), highestClean });
      return report({ type: 'row-checked', row, version, report: checked });
    }
    case 'preview-apply':
      return report({ type: 'apply-offered', offer: await applyOfferOf(job, options) });
    case 'apply':
      return runApply(job, options, report);
    default:
      // Measuring reports every package, and a frame for each would cost more than the work.
      return runInspectorJob(
        job,
        await inspector(),
        { signal: options.signal, onProgress: options.onProgress && sparingly(options.onProgress) },
        report,
      );
  }
}

async function followList(options: ProjectOptions, isQuiet: boolean, report: Report): Promise<void> {
  const { listInThread } = await import('../../library/list-in-thread.ts');
  const listed = listInThread({
    ...options,
    onUpdate(update) {
      const [first, second] = update.report.project.roots;
      // A plan covers one install root, so the list shows one at a time.
      if (first && second && options.root === undefined && options.workspace === undefined)
        report({ type: 'several-roots', first });
      else if (!isQuiet) report({ type: 'listed', report: update.report, scanned: update.scanned, isWhole: false });
    },
  });
  const preferred = chosenPreference('keepOperator').then((keepOperator) =>
    report({ type: 'preferences', keepOperator }),
  );
  const [whole] = await Promise.all([listed, preferred]);
  report({ type: 'listed', report: whole, scanned: true, isWhole: true });
}

/** Another workspace may mean another range, or another package, by the same name. */
function scopedTo({ sharesName, declarations }: Row, options: ProjectOptions): ProjectOptions {
  return sharesName ? { ...options, workspace: declarations[0]?.workspace } : options;
}
