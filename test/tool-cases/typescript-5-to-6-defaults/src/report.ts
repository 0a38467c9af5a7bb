export function total(rows) {
  return rows.length;
}

export const folder: string = __dirname;
export const title = 'Stock';
