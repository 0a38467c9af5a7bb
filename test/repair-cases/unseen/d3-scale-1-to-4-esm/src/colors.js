import { scaleOrdinal, schemeCategory10 } from 'd3-scale';

export function seriesColors(names) {
  const color = scaleOrdinal(schemeCategory10).domain(names);
  return names.map((name) => color(name));
}
