import { Cron } from 'croner';

export function nextReport(pattern, after) {
  return Cron(pattern).nextRun(new Date(after)).toISOString();
}

export function upcoming(pattern, count, after) {
  const job = new Cron(pattern, { timezone: 'UTC' });
  return job.nextRuns(count, new Date(after)).map((date) => date.toISOString());
}
