import { proxy } from 'valtio/vanilla';
import { derive } from 'valtio/vanilla/utils';

export function areaOf(width: number, height: number): number {
  const size = proxy({ width, height });
  const measures = derive({ area: (get: <T extends object>(source: T) => T) => get(size).width * get(size).height });
  return measures.area;
}
