import jsonata from 'jsonata';
import type { Order } from './order';

export function totalOf(order: Order): number {
  const expression = jsonata('$sum(lines.(price * quantity))');
  return expression.evaluate(order);
}

export async function skusOf(load: () => Promise<Order>) {
  const skus: string[] = jsonata('[lines.sku]').evaluate(await load());
  return skus.join(', ');
}
