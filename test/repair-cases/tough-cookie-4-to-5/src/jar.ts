import { Cookie, CookieJar } from 'tough-cookie';

const SITE = 'https://shop.example.com/';

export function keyOf(header: string): string | undefined {
  return Cookie.parse(header)?.key;
}

export function restore(saved: CookieJar.Serialized): string {
  return CookieJar.deserializeSync(saved).getCookieStringSync(SITE);
}

export function lenient(headers: string[]): string {
  const jar = new CookieJar();
  const options: CookieJar.SetCookieOptions = { ignoreError: true };
  for (const header of headers) jar.setCookieSync(header, SITE, options);
  return jar.getCookieStringSync(SITE);
}

export function pathOf(header: string): string | null {
  const jar = new CookieJar();
  return jar.setCookieSync(header, SITE).path;
}
