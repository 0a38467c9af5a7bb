import { createPublicClient, custom, formatUnits, getContract, parseAbi, type Address } from 'viem';

const abi = parseAbi(['function balanceOf(address owner) view returns (uint256)']);

type Provider = { request(args: { method: string; params?: unknown }): Promise<unknown> };

export async function balanceOf(provider: Provider, address: Address, owner: Address) {
  const publicClient = createPublicClient({ transport: custom(provider) });
  const token = getContract({ address, abi, publicClient });
  const balance = await token.read.balanceOf([owner]);
  return formatUnits(balance, 6);
}
