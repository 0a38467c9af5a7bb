import { classToClass } from 'class-transformer';

class Address {
  lines: string[] = [];
}

export function withLine(line: string) {
  const original = new Address();
  const copy = classToClass(original);
  copy.lines.push(line);
  return [original.lines, copy.lines];
}
