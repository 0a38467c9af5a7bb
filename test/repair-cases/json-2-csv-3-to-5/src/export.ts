import * as converter from 'json-2-csv';

export interface Order {
  id: number;
  total: number;
  customer: { city: string };
}

export async function toCsv(orders: Order[]) {
  const csv = await converter.json2csvAsync(orders);
  return `${csv}\n`;
}

export function totalsCsv(orders: Order[], done: (error?: Error, csv?: string) => void) {
  converter.json2csv(orders, done, { keys: ['id', 'total'] });
}
