import { extendTailwindMerge, twJoin, twMerge, validators } from 'tailwind-merge';

const mergeBrand = extendTailwindMerge({
  classGroups: { 'font-size': [{ text: ['hero', 'caption'] }] },
});

const mergeSpaced = extendTailwindMerge({
  theme: { spacing: ['gutter'] },
});

export const heading = (extra: string) => mergeBrand('text-hero text-black', extra);
export const panel = (extra: string) => mergeSpaced('p-gutter', extra);
export const button = (extra: string) => twMerge('px-4 py-2 bg-blue-500', extra);
export const tab = (active: boolean) => twJoin('border-b', active && 'font-bold');
export const isCustomWeight = (value: string) => validators.isArbitraryWeight(value);
