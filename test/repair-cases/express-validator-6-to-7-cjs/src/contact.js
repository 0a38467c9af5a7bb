const { body, validationResult } = require('express-validator');

async function problems(fields) {
  const request = { body: fields };
  await body('email').isEmail().withMessage('Enter an email address').run(request);
  return validationResult(request).array();
}

async function labels(fields) {
  const errors = await problems(fields);
  return errors.map((error) => error.param.toUpperCase());
}

async function messages(fields) {
  const errors = await problems(fields);
  return errors.map((error) => error.msg);
}

module.exports = { labels, messages };
