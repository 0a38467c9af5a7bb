import { sha256 } from '@noble/hashes/sha256';
import { bytesToHex } from '@noble/hashes/utils';

export const digest = (bytes: Uint8Array) => bytesToHex(sha256(bytes));
