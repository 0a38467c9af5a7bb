export interface Order {
  lines: { sku: string; price: number; quantity: number }[];
}
