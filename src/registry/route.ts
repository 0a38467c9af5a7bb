import { remembered } from '../host/collections.ts';
import type { BytesRequest } from '../host/fetch-bytes.ts';
import { readTextFile } from '../host/files.ts';
import { stringOf, stringsOf } from '../host/json.ts';
import type { NpmConfig } from '../managers/manager.ts';

export type Route = Pick<BytesRequest, 'proxy' | 'noProxy' | 'ca' | 'strictSSL'> & {
  timeout: number;
  deadlineMs: number;
};

/** A whole request may take this many times the idle timeout. */
const SILENCES_IN_ALL = 10;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How npm's settings say to reach an address: the proxy, the certificate authorities and the time limits. No credentials. */
export class Routes {
  /** The longest wait for a byte. */
  readonly silenceMs: number;
  readonly #config: NpmConfig;
  readonly #files = new Map<string, string | undefined>();

  /** `silenceMs` is the idle timeout if `fetch-timeout` is not set. As in npm, 0 means no limit. */
  constructor(config: NpmConfig, silenceMs: number) {
    const given = Number.parseInt(String(config['fetch-timeout']));
    this.silenceMs = given >= 0 ? Math.min(given || Infinity, LONGEST_TIMER_MS) : silenceMs;
    this.#config = config;
  }

  to(url: URL): Route {
    const config = this.#config;
    const prefixes = [...settingPrefixes(url.host, url), ...settingPrefixes(url.hostname, url), ''];
    return {
      proxy: stringOf(config['https-proxy']) || stringOf(config.proxy) || undefined,
      noProxy: stringsOf(config.noproxy).join(',') || undefined,
      ca: prefixes.map((prefix) => this.#authoritiesUnder(prefix)).find((authorities) => authorities.length > 0),
      strictSSL: String(config['strict-ssl']) !== 'false',
      timeout: this.silenceMs,
      deadlineMs: Math.min(SILENCES_IN_ALL * this.silenceMs, LONGEST_TIMER_MS),
    };
  }

  /** As in npm, a `cafile` that is not there has no effect. */
  #authoritiesUnder(prefix: string): string[] {
    const path = stringOf(this.#config[`${prefix}cafile`]);
    const text = path && remembered(this.#files, path, () => readTextFile('.', path)?.text);
    return text ? [text] : stringsOf(this.#config[`${prefix}ca`]).map(asPem);
  }
}

/** The starts of the keys that set something for an address, such as `//host/path/:`, the nearest first. */
export function settingPrefixes(host: string, { pathname }: URL): string[] {
  const folders = pathname.split('/').slice(0, -1);
  return folders.map((_, dropped) => `//${host}${folders.slice(0, folders.length - dropped).join('/')}/:`);
}

/** A certificate in a setting stands on one line. */
export function asPem(setting: string): string {
  return setting.replaceAll('\\n', '\n');
}
