import chai from 'chai';

const { expect } = chai;

export function checkUser(user) {
  expect(user).to.have.property('name').that.is.a('string');
  expect(user.roles).to.include('member');
  return 'ok';
}
