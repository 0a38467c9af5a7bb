import { generateRegistrationOptions } from '@simplewebauthn/server';
import { rpID, rpName } from './site';

export function startRegistration(user: { id: string; email: string }) {
  return generateRegistrationOptions({
    rpName,
    rpID,
    userID: user.id,
    userName: user.email,
    attestationType: 'none',
  });
}
