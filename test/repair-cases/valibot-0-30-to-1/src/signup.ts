import * as v from 'valibot';

const Signup = v.object({
  email: v.string([v.email()]),
  password: v.string([v.minLength(8), v.maxLength(64)]),
  newsletter: v.optional(v.boolean(), false),
});

export type Signup = v.Output<typeof Signup>;

export function accepts(input: unknown): boolean {
  return v.safeParse(Signup, input).success;
}

export function read(input: unknown): Signup {
  return v.parse(Signup, input);
}
