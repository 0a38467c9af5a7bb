import { faker } from '@faker-js/faker/locale/en';

export function newId(): string {
  return faker.datatype.uuid();
}

export function newAge(): number {
  return faker.datatype.number({ min: 18, max: 65 });
}

export function newCoupon(): string {
  return faker.random.alphaNumeric(8);
}

export function newPassword(): string {
  return faker.internet.password(20);
}

export function newProfile() {
  return {
    name: faker.person.fullName(),
    active: faker.datatype.boolean(),
    role: faker.helpers.arrayElement(['admin', 'editor']),
  };
}
