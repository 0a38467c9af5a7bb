import { InvalidTokenError, type JwtPayload } from 'jwt-decode';

export function isExpired(claims: JwtPayload, now: number): boolean {
  return claims.exp !== undefined && claims.exp * 1000 < now;
}

export function describeFailure(error: unknown): string {
  return error instanceof InvalidTokenError ? 'Please sign in again' : 'Something went wrong';
}
