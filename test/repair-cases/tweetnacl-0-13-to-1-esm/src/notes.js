import nacl from 'tweetnacl';

export function seal(text, nonce, key) {
  const message = nacl.util.decodeUTF8(text);
  return nacl.secretbox(message, nonce, key);
}

export function publicKeyOf(seed) {
  const pair = nacl.sign.keyPair.fromSeed(seed);
  return nacl.util.encodeBase64(pair.publicKey);
}

export function parseKey(encoded) {
  const key = nacl.util.decodeBase64(encoded);
  return key.length === nacl.secretbox.keyLength ? key : null;
}

export function isSame(a, b) {
  return nacl.verify(nacl.hash(a), nacl.hash(b));
}
