import * as rt from 'runtypes';

export function isCustomer(value: unknown): boolean {
  const Customer = rt.Record({ id: rt.Number, email: rt.String });
  return Customer.guard(value);
}

export function isStock(value: unknown): boolean {
  const Stock = rt.Dictionary(rt.Number, rt.String);
  return Stock.guard(value);
}

export function hasTags(value: unknown): boolean {
  return rt.Array(rt.String).validate(value).success;
}

export function isState(value: unknown): boolean {
  return rt.Union(rt.Literal('open'), rt.Literal('paid')).guard(value);
}
