import { proxy, snapshot } from 'valtio/vanilla';
import { proxySet } from 'valtio/vanilla/utils';

export function zoomTwice(start: number): number[] {
  const view = proxy({ zoom: start });
  const earlier = snapshot(view);
  view.zoom *= 2;
  return [earlier.zoom, snapshot(view).zoom];
}

export const distinctLayers = (names: string[]): number => proxySet(names).size;
