import { array, is, number, object, optional, string } from 'superstruct';
import type { StructType } from 'superstruct';

export const Account = object({ name: string(), age: optional(number()), roles: array(string()) });
export type Account = StructType<typeof Account>;

export function greeting(input: unknown): string {
  return is(input, Account) ? 'Hello ' + input.name : 'Hello stranger';
}
