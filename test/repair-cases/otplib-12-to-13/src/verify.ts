import { authenticator } from 'otplib';

export function currentCode(secret: string) {
  return authenticator.generate(secret);
}

export function accepts(token: string, secret: string): boolean {
  return authenticator.verify({ token, secret });
}
