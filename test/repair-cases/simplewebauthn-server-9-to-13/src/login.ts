import { generateAuthenticationOptions } from '@simplewebauthn/server';
import { Passkey, rpID } from './site';

export function startLogin(passkey: Passkey) {
  return generateAuthenticationOptions({
    rpID,
    allowCredentials: [{ id: Buffer.from(passkey.id, 'base64url'), type: 'public-key' }],
    userVerification: 'preferred',
  });
}

export function startDiscoverableLogin() {
  return generateAuthenticationOptions({ userVerification: 'required' });
}
