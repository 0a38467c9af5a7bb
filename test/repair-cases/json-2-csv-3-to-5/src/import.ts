import { csv2jsonAsync } from 'json-2-csv';

export async function readOrders(csv: string) {
  return csv2jsonAsync(csv, { delimiter: { field: ';' } });
}
