import * as v from './validation';

export interface Address {
  street: string;
  postcode: string;
}

export const address = (): v.SchemaOf<Address> =>
  v.object({
    street: v.string().required(),
    postcode: v.postcode().required(),
  });

export const company = () =>
  v.object({
    isBusiness: v.boolean().default(false),
    vatId: v.string().when('isBusiness', {
      is: true,
      then: v.string().required(),
    }),
  });

export const gift = () =>
  v.object({
    isGift: v.boolean(),
    message: v.string().when('isGift', {
      is: true,
      then: (schema: v.StringSchema) => schema.required(),
    }),
  });

export const quantity = () =>
  v.object({
    stock: v.number(),
    wanted: v.number().when('stock', (stock: number, schema: v.NumberSchema) => schema.max(stock)),
  });

export const coupon = () => v.string().nullable(true);

export const note = () => v.string().nullable().max(200);

export function describeField(field: v.BaseSchema): string {
  return field.describe().type;
}

export function problems(input: unknown): string[] {
  try {
    gift().validateSync(input, { abortEarly: false });
    return [];
  } catch (error) {
    return error instanceof v.ValidationError ? error.errors : [String(error)];
  }
}
