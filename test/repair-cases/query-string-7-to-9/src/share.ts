import queryString from 'query-string';

export const withoutTracking = (url: string) => queryString.exclude(url, ['ref', 'campaign']);
