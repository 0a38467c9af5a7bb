import { parseExpression } from 'cron-parser';

export const normalised = (pattern: string) => parseExpression(pattern).stringify();
