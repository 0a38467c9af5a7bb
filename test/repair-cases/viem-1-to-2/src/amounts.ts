import { formatEther, getAddress, parseEther } from 'viem';

export const total = (amounts: string[]) => formatEther(amounts.reduce((sum, one) => sum + parseEther(one), 0n));

export const checksummed = (address: string) => getAddress(address);
