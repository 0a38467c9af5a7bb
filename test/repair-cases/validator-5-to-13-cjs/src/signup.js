const validator = require('validator');

function checkName(name) {
  if (validator.isNull(name)) return 'A name is required';
  return validator.isLength(name, { max: 20 }) ? null : 'The name is too long';
}

function checkEmail(email) {
  return validator.isEmail(email) ? null : 'That is not an email address';
}

function blankFields(form) {
  return Object.keys(form).filter((field) => validator.isNull(validator.trim(form[field])));
}

function cleanBio(bio) {
  return validator.escape(validator.stripLow(bio));
}

module.exports = { checkName, checkEmail, blankFields, cleanBio };
