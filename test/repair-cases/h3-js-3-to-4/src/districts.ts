import { h3ToParent, radsToDegs } from 'h3-js';

export const districtOf = (zone: string): string => h3ToParent(zone, 5);
export const heading = (radians: number): number => Math.round(radsToDegs(radians));
