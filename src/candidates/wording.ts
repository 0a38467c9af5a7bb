import type { Candidate } from './list.schema.ts';

/** What stands in place of the count of importing files, for a package that is used in another way. */
export const USE_WORDS: Partial<Record<Candidate['use'], string>> = {
  types: 'types',
  scripts: 'script',
  config: 'config',
  templates: 'markup',
  styles: 'styles',
};
