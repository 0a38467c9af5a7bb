import { ethers } from 'ethers';

export function toWei(ether: string): string {
  return ethers.utils.parseEther(ether).toString();
}

export function withFee(wei: string, fee: number): string {
  return ethers.BigNumber.from(wei).add(fee).toString();
}
