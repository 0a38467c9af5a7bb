import * as d3 from 'd3';

export function totalsByRegion(rows) {
  const byRegion = d3.nest().key((row) => row.region);
  return byRegion.entries(rows).map(({ key, values }) => [key, d3.sum(values, (row) => row.amount)]);
}

export function columnsOf(rows) {
  return d3.keys(rows[0]);
}

export function largestTotal(totals) {
  return d3.max(d3.values(totals));
}

export function barHeight(amount, rows) {
  const scale = d3.scaleLinear().domain(d3.extent(rows, (row) => row.amount));
  return scale.range([0, 100])(amount);
}

export const label = (amount) => d3.format(',.2f')(amount);
