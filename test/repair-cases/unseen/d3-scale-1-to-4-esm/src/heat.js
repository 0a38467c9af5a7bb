import { scaleSequential, interpolateViridis } from 'd3-scale';

export const heat = (max) => scaleSequential(interpolateViridis).domain([0, max]);
