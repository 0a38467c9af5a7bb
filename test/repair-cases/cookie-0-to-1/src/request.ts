import { parse } from 'cookie';

export function names(header: string): string[] {
  return Object.keys(parse(header));
}

export function hasConsent(header: string): boolean {
  return parse(header).consent === 'yes';
}

export function sessionId(header: string): string {
  return parse(header).sid;
}

export function isSignedIn(header: string): boolean {
  return parse(header).hasOwnProperty('sid');
}
