const jwt = require('express-jwt');

const options = { secret: 'made-up-example-secret', algorithms: ['HS256'] };

function signedIn() {
  return jwt(options);
}

function signedInExceptHealth() {
  return jwt({ ...options }).unless({ path: ['/health'] });
}

function statusFor(error) {
  return error instanceof jwt.UnauthorizedError ? error.status : 500;
}

const revoked = () => new jwt.UnauthorizedError('revoked_token', { message: 'signed out' });

module.exports = { signedIn, signedInExceptHealth, statusFor, revoked };
