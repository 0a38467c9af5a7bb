import { generators } from 'openid-client';

export function newAttempt() {
  return { verifier: generators.codeVerifier(), state: generators.state() };
}

export async function challengeOf(verifier: string) {
  return generators.codeChallenge(verifier);
}
