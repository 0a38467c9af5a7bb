import { basename } from 'node:path';

export const slugOf = (page) => basename(page, '.md');
