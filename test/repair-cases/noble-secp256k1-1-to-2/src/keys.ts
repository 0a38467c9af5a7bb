import * as secp from '@noble/secp256k1';

export function isUsable(privateKey: string) {
  return secp.utils.isValidPrivateKey(privateKey);
}

export function publicKeyOf(privateKey: string) {
  const publicKey = secp.getPublicKey(privateKey, true);
  return secp.utils.bytesToHex(publicKey);
}

export function expand(publicKey: string) {
  return secp.Point.fromHex(publicKey).toHex(false);
}

export function sharedSecret(privateKey: string, theirs: string) {
  return Buffer.from(secp.getSharedSecret(privateKey, theirs, true)).toString('base64');
}

export function joinParts(parts: Uint8Array[]) {
  return secp.utils.concatBytes(...parts);
}
