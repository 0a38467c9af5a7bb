import { CronJob, CronTime } from 'cron';

export function nightly(task: () => void) {
  const job = new CronJob({ cronTime: '0 30 2 * * *', onTick: task, timeZone: 'UTC' });
  return job.nextDate().toFormat('HH:mm');
}

export function hourly(task: () => void) {
  const job = new CronJob('0 15 * * * *', task, null, false, 'UTC');
  return job.nextDate().minute;
}

export function hourOf(expression: string) {
  return new CronTime(expression, 'UTC').sendAt().hour;
}
