import { keccak_256 } from '@noble/hashes/sha3';

export const addressOf = (publicKey: Uint8Array) => keccak_256(publicKey).slice(-20);
