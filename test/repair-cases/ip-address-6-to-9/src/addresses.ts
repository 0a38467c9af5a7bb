import { Address4, Address6 } from 'ip-address';

export function isV4(text: string): boolean {
  return new Address4(text).isValid();
}

export function isV6(text: string): boolean {
  const address = new Address6(text);
  return address.valid;
}

export function inRange(text: string, range: string): boolean {
  return new Address4(text).isInSubnet(new Address4(range));
}

export const shortForm = (text: string): string => new Address6(text).correctForm();
