import type { Task } from '../../host/task.ts';
import type { Source } from '../../inspect/protocol.schema.ts';
import type { InspectReport } from '../../inspect/report.schema.ts';
import type { Inspector } from '../../library/inspector.ts';
import { ALL_PACKAGES, type InspectorJob, WORKSPACES } from '../state/inspector-state.ts';
import type { Result } from '../state/results.ts';

const WHOLE_BRANCH = 100_000;
const CHAINS_AND_IMPORTS = 100;
const SOURCE_LINES = 2000;

/** Makes the same calls that the protocol's requests do. */
export async function runInspectorJob(
  job: InspectorJob,
  inspector: Inspector,
  task: Task,
  report: (result: Result) => void,
): Promise<void> {
  switch (job.name) {
    case 'capture': {
      const show = (captured: InspectReport): void => report({ type: 'snapshot', report: captured });
      return show(await inspector.capture({ context: job.context }, { ...task, onOutline: show }));
    }
    case 'reopen':
      return report({
        type: 'snapshot',
        report: (await inspector.read({ snapshotId: job.snapshotId }, task)) as InspectReport,
      });
    case 'branch': {
      const { snapshotId, id } = job;
      const page = { snapshotId, limit: WHOLE_BRANCH };
      const { elements } = await (id === ALL_PACKAGES
        ? inspector.list(page, task)
        : inspector.tree({ ...page, element: id === WORKSPACES ? undefined : id }, task));
      return report({ type: 'branch', snapshotId, id, elements });
    }
    case 'details': {
      const { snapshotId, id } = job;
      const request = { snapshotId, element: id };
      const explanation = await inspector.explain({ ...request, limit: CHAINS_AND_IMPORTS }, task);
      report({
        type: 'details',
        details: { snapshotId, id, explanation, costs: { bytes: await inspector.costs(request, task) } },
      });
      if (explanation.element.kind !== 'file' && explanation.element.kind !== 'export') return;
      const source = (await inspector.read({ ...request, limit: SOURCE_LINES }, task)) as Source;
      return report({ type: 'details', details: { snapshotId, id, source } });
    }
    case 'weigh': {
      const { snapshotId, id } = job;
      for (const unit of ['scalars', 'tokens'] as const) {
        const costs = { [unit]: await inspector.costs({ snapshotId, element: id, unit }, task) };
        report({ type: 'details', details: { snapshotId, id, costs } });
      }
      return;
    }
    case 'prepare': {
      const { preparation, report: prepared, failures } = await inspector.prepare(job, task);
      if (!prepared) return report({ type: 'downloads', downloads: preparation });
      return report({ type: 'snapshot', report: { ...prepared, diagnostics: [...prepared.diagnostics, ...failures] } });
    }
    case 'preview':
    case 'plan-cost':
      return report({ type: 'previewed', request: job.request, report: await inspector.preview(job.request, task) });
  }
}
