import bech32 from 'bech32';

export function toAddress(prefix, hex) {
  return bech32.encode(prefix, bech32.toWords(Buffer.from(hex, 'hex')));
}

export function networkOf(address) {
  const { prefix } = bech32.decode(address);
  return prefix === 'tb' ? 'test' : 'main';
}

export function hexOf(words) {
  return Buffer.from(bech32.fromWords(words)).toString('hex');
}

export const shorten = (address) => address.slice(0, 6) + '...' + address.slice(-4);
