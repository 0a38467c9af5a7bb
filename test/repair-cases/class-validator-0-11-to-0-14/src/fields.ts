import { Validator } from 'class-validator';

const validator = new Validator();

export function isUsableEmail(email: string): boolean {
  return validator.isEmail(email);
}

export function isLongEnough(password: string): boolean {
  return validator.minLength(password, 10);
}
