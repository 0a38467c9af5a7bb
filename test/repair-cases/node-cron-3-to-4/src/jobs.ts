import cron, { ScheduleOptions } from 'node-cron';

const inBerlin: ScheduleOptions = { timezone: 'Europe/Berlin' };

export function nightly(work: () => void) {
  return cron.schedule('0 3 * * *', work, inBerlin);
}

export function isSchedule(expression: string) {
  return cron.validate(expression);
}
