import { stringify } from 'query-string';

export const searchLink = (term: string, tags: string[]) => `/search?${stringify({ term, tags }, { arrayFormat: 'comma' })}`;
