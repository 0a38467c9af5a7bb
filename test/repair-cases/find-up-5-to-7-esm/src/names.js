import path from 'node:path';

export const isConfig = (file) => path.basename(file).startsWith('site.config.');
