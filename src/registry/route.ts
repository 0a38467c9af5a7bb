import type { BytesRequest } from '../host/fetch-bytes.ts';
import { readTextFile } from '../host/files.ts';
import { stringOf, stringsOf } from '../host/json.ts';
import type { NpmConfig } from '../managers/manager.ts';

export type Route = Pick<BytesRequest, 'proxy' | 'noProxy' | 'ca'>;

/** The proxy and the certificate authorities in npm's settings. As in npm, a `cafile` that is not there has no effect. */
export function routeOf(config: NpmConfig): Route {
  const file = config.cafile ? readTextFile('.', String(config.cafile)) : null;
  const authorities = file ? [file.text] : stringsOf(config.ca);
  return {
    proxy: stringOf(config['https-proxy']) || stringOf(config.proxy) || undefined,
    noProxy: stringsOf(config.noproxy).join(',') || undefined,
    ca: authorities.length > 0 ? authorities : undefined,
  };
}
