import * as R from 'remeda';

interface Order {
  customer: string;
  total: number;
}

export function customers(orders: Order[]): string[] {
  return R.uniq(orders.map((order) => order.customer));
}

export function largest(orders: Order[]): Order | undefined {
  return R.maxBy(orders, (order) => order.total);
}

export function filledNotes(notes: (string | null)[]): string[] {
  return R.compact(notes);
}

export function pairs(counts: Record<string, number>): [string, number][] {
  return R.toPairs(counts);
}

export function revenue(orders: Order[]): number {
  return R.sumBy(orders, (order) => order.total);
}
