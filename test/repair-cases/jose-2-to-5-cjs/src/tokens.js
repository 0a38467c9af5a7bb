const jose = require('jose');

const secret = Buffer.from('a made-up secret that is only for this example');

async function issue(user) {
  return jose.JWT.sign({ sub: user }, secret, { algorithm: 'HS256', iat: false });
}

async function userOf(token) {
  return jose.JWT.verify(token, secret).sub;
}

function peek(token) {
  return jose.JWT.decode(token);
}

function statusFor(error) {
  return error instanceof jose.errors.JOSEError ? 401 : 500;
}

const expiredError = () => new jose.errors.JWTExpired('the session ended');

module.exports = { issue, userOf, peek, statusFor, expiredError };
