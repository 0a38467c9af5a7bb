import { bytesToHex } from '@noble/curves/abstract/utils';

export const fingerprint = (key) => bytesToHex(key).slice(0, 16);
