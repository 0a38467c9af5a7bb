import { ASSOCIATED_TOKEN_PROGRAM_ID, TOKEN_PROGRAM_ID, Token } from '@solana/spl-token';
import { PublicKey } from '@solana/web3.js';

export async function tokenAccountOf(mintAddress: string, ownerAddress: string) {
  const mint = new PublicKey(mintAddress);
  const owner = new PublicKey(ownerAddress);
  const address = await Token.getAssociatedTokenAddress(ASSOCIATED_TOKEN_PROGRAM_ID, TOKEN_PROGRAM_ID, mint, owner);
  return address.toBase58();
}
