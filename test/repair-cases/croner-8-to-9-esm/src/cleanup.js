import Cron from 'croner';

export function patternOfCleanup(task) {
  const job = new Cron('30 2 * * *', { paused: true }, task);
  job.stop();
  return job.getPattern();
}
