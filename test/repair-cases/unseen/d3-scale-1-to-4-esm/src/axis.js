import { scaleLinear } from 'd3-scale';

export const xScale = (max, width) => scaleLinear().domain([0, max]).range([0, width]);
