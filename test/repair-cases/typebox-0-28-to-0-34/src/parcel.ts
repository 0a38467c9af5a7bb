import { Type, Static } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';

const Parcel = Type.Object({ grams: Type.Integer({ minimum: 1 }), note: Type.Optional(Type.String()) });
export type Parcel = Static<typeof Parcel>;

export function isPostcode(input: unknown): boolean {
  const Postcode = Type.RegEx(/^[0-9]{5}$/);
  return Value.Check(Postcode, input);
}

export function publishedSchema(): string {
  const plain = Type.Strict(Parcel);
  return JSON.stringify([plain.type, plain.required, Object.getOwnPropertySymbols(plain).length]);
}

export function problems(input: unknown): string[] {
  return [...Value.Errors(Parcel, input)].map((error) => error.path);
}

export const isParcel = (input: unknown): input is Parcel => Value.Check(Parcel, input);
