import * as queryString from 'query-string';

export function pageOf(search: string) {
  return queryString.parse(search, { parseNumbers: true }).page ?? 1;
}

export function withPage(url: string, page: number) {
  return queryString.stringifyUrl({ url, query: { page } });
}
