import { serialize } from 'cookie';
import type { CookieSerializeOptions } from 'cookie';

const defaults: CookieSerializeOptions = { httpOnly: true, path: '/', sameSite: 'lax' };

export const signIn = (id: string) => serialize('sid', id, { ...defaults, maxAge: 3600 });
export const signOut = () => serialize('sid', '', { ...defaults, maxAge: 0 });
