import { sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

export const etag = (body: string) => bytesToHex(sha512(body)).slice(0, 16);
export const hex = (bytes: Uint8Array) => bytesToHex(bytes);
