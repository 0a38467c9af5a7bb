import { authenticator } from 'otplib';

export function newSecret() {
  return authenticator.generateSecret();
}

export function setupLink(email: string, secret: string) {
  return authenticator.keyuri(email, 'Ledger', secret);
}
