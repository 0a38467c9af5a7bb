import parser from 'cron-parser';

export function nextRun(pattern: string, currentDate: string) {
  return parser.parseExpression(pattern, { currentDate, tz: 'UTC' }).next().toISOString();
}
