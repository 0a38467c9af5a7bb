const { sanitizeBody } = require('express-validator');

async function cleanName(name) {
  const request = { body: { name } };
  await sanitizeBody('name').trim().escape().run(request);
  return request.body.name;
}

module.exports = { cleanName };
