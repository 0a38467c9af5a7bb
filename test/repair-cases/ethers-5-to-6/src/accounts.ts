import { ethers } from 'ethers';

export function isBurn(address: string): boolean {
  return address === ethers.constants.AddressZero;
}

export function topicOf(signature: string): string {
  return ethers.utils.id(signature);
}

export function addressOf(key: string): string {
  return new ethers.Wallet(key).address;
}

export function signNote(key: string, note: string): Promise<string> {
  return new ethers.Wallet(key).signMessage(note);
}
