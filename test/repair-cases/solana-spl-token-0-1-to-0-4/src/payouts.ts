import * as splToken from '@solana/spl-token';
import { PublicKey } from '@solana/web3.js';

export function payout(from: string, to: string, signer: string, amount: number) {
  const [source, destination, owner] = [from, to, signer].map((address) => new PublicKey(address));
  return splToken.Token.createTransferInstruction(splToken.TOKEN_PROGRAM_ID, source, destination, owner, [], amount);
}

export function inBaseUnits(amount: string) {
  return new splToken.u64(amount).toString();
}

export const isTokenProgram = (address: string) => splToken.TOKEN_PROGRAM_ID.toBase58() === address;
