import { editsSince } from '../../branch/source-edits.ts';
import { digestOf } from '../../host/digest.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { isCompiled, readSourceCopy } from '../../plan-file/source-copy.ts';
import { GitHistory } from '../../project/git-revision.ts';
import type { Project } from '../../project/project.ts';
import { lastAppliedPlan } from '../journal/applied-plan.ts';
import { latestJournal } from '../journal/store.ts';

/** The project before a plan. Each part is null where neither this machine nor git has it. */
export interface EarlierState {
  lock: string | null;
  /** The files that differ from today's, each with its earlier text, or null where it did not exist. */
  edits: Map<string, string | null> | null;
}

const MOST_REVISIONS = 20;

export async function earlierState(plan: Plan, project: Project): Promise<EarlierState> {
  const planned = plan.files.find(({ role }) => role === 'lock');
  const journal = latestJournal(project.directory);
  const changes = journal?.fingerprint === plan.fingerprint ? journal.changes : [];
  const kept = (): string | null => {
    const last = lastAppliedPlan(project.directory);
    return last?.plan.fingerprint === plan.fingerprint ? last.earlierLock : null;
  };
  const lock = changes.find(({ path }) => path === planned?.path)?.before ?? kept();
  const copy = readSourceCopy(plan, project);
  const committed = lock !== null && copy !== null ? null : await committedState(plan, project);
  const source = copy ?? committed;
  return { lock: lock ?? committed?.get(planned?.path ?? '') ?? null, edits: source && editsSince(source, project) };
}

/**
 * The files of the newest commit whose lock is the one that the plan started from. Without a lock, a manifest is
 * compared.
 */
async function committedState({ files }: Plan, { directory }: Project): Promise<Map<string, string> | null> {
  const { path, before } =
    files.findLast((file) => file.role === 'lock' && file.before) ?? files.find((file) => file.before) ?? {};
  const history = path && (await GitHistory.of(directory));
  if (!history) return null;
  const revision = history.revisionsOf(path, MOST_REVISIONS).find((one) => {
    const text = history.filesAt(one, (other) => other === path)?.get(path);
    return text !== undefined && [text, text.replace(/\r?\n/g, '\r\n')].some((form) => digestOf(form) === before);
  });
  return revision ? history.filesAt(revision, (other) => other === path || isCompiled(other)) : null;
}
