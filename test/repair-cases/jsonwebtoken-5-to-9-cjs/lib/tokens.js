var jwt = require('jsonwebtoken');

exports.session = function (user, secret) {
  return jwt.sign({ name: user.name }, secret, { expiresInMinutes: 60 });
};

exports.resetLink = function (user, secret) {
  return jwt.sign({ name: user.name }, secret, { audience: 'reset', expiresInSeconds: 900 });
};

exports.service = function (name, secret) {
  return jwt.sign({ name: name }, secret, { algorithm: 'HS512', issuer: 'gateway' });
};

exports.describe = function (token, secret) {
  var claims = jwt.verify(token, secret);
  return { name: claims.name, audience: claims.aud, lifetime: claims.exp ? claims.exp - claims.iat : null };
};
