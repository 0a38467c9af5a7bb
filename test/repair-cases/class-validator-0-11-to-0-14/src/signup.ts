import { IsEmail, Min, validateSync } from 'class-validator';

class Signup {
  @IsEmail()
  email = '';

  @Min(18)
  age = 0;
}

const check = (input: Partial<Signup>) => validateSync(Object.assign(new Signup(), input));

export const badFields = (input: Partial<Signup>) => check(input).map((error) => error.property);

export function brokenRules(input: Partial<Signup>): string[] {
  return check(input).flatMap((error) => Object.keys(error.constraints));
}
