import jwt_decode, { JwtPayload } from 'jwt-decode';

export function subjectOf(token: string): string | undefined {
  return jwt_decode<JwtPayload>(token).sub;
}

export function algorithmOf(token: string): string {
  return jwt_decode<{ alg: string }>(token, { header: true }).alg;
}
