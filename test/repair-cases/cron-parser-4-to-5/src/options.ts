import type { ParserOptions } from 'cron-parser';

export const until = (endDate: string): ParserOptions => ({ endDate, tz: 'UTC' });
