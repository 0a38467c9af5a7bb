import { getPriority, setPriority } from 'node:os';
import { allowEngineTuning } from '../../host/engine-tuning.ts';
import { describedFailure } from '../../host/errors.ts';
import type { Progress } from '../../host/task.ts';
import { sparingly } from '../../library/sparing-progress.ts';
import { runBackgroundJob } from './background-jobs.ts';
import type { JobRequest, Reply } from './background.ts';

const running = new Map<number, AbortController>();
const send = (reply: Reply): void => void process.send?.(reply, undefined, undefined, () => undefined);

/** A survey yields to the keys, and to work that the user is waiting for. It must not starve on a busy machine. */
const SURVEY_NICENESS = 5;

allowEngineTuning();

// Exit stops the child processes and removes the scratch folders.
process.on('disconnect', () => process.exit());

process.on('message', async ({ id, job, options }: JobRequest) => {
  if (!job) return running.get(id)?.abort();
  if (job.name === 'survey' && getPriority() < SURVEY_NICENESS) setPriority(SURVEY_NICENESS);
  const controller = new AbortController();
  running.set(id, controller);
  const tell = (progress: Progress): void => send({ id, type: 'progress', progress });
  // Each step of a survey brings a frame anyway, whose tally must agree with the count.
  const onProgress = job.name === 'survey' ? tell : sparingly(tell);
  const failure = await runBackgroundJob(job, { ...options, signal: controller.signal, onProgress }, (result) =>
    send({ id, type: 'result', result }),
  ).then(() => null, describedFailure);
  controller.abort();
  running.delete(id);
  send({ id, type: 'ended', failure });
});
