import * as cron from 'cron';

export function weekdayOf(expression: string) {
  return cron.time(expression, 'UTC').sendAt().weekday;
}

export function minuteOf(expression: string) {
  return cron.job(expression, () => {}).nextDate().minute;
}
