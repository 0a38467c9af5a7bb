import fc from 'fast-check';

const options = { seed: 42, numRuns: 25 };

export function sumCommutes(): boolean {
  return !fc.check(fc.property(fc.integer(), fc.integer(), (a, b) => a + b === b + a), options).failed;
}

export function tokensAreHex(): boolean {
  const token = fc.hexaString({ minLength: 8, maxLength: 8 });
  return fc.sample(token, options).every((one) => /^[0-9a-f]{8}$/.test(String(one)));
}

export function headersAreAscii(): boolean {
  const header = fc.asciiString({ maxLength: 20 });
  return fc.sample(header, options).every((one) => /^[\x00-\x7f]{0,20}$/.test(String(one)));
}

export function idsAreVersion4(): boolean {
  const id = fc.uuidV(4);
  return fc.sample(id, options).every((one) => String(one)[14] === '4');
}

export function agesAreInRange(): boolean {
  const person = fc.record({ name: fc.string(), age: fc.nat(120) });
  return fc.sample(person, options).every(({ age }) => age <= 120);
}
