import { ed25519 } from '@noble/curves/ed25519';

const bytesOf = (text) => new TextEncoder().encode(text);

export const publicKeyOf = (secret) => ed25519.getPublicKey(secret);
export const sign = (text, secret) => ed25519.sign(bytesOf(text), secret);
export const verify = (signature, text, key) => ed25519.verify(signature, bytesOf(text), key);
