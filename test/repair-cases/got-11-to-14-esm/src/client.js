import got from 'got';

export function createClient(api) {
  return got.extend({ prefixUrl: api, responseType: 'json', retry: 0 });
}

export function statusOf(error) {
  return error instanceof got.HTTPError ? error.response.statusCode : undefined;
}
