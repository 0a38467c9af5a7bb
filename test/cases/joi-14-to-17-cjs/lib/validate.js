'use strict';

const Joi = require('joi');
const schemas = require('./schemas');

exports.body = function (schema) {
  return function (req, res, next) {
    const result = Joi.validate(req.body, schema, { abortEarly: false });
    next(result.error);
  };
};

exports.user = function (input) {
  const { error, value } = schemas.user().validate(input, { stripUnknown: true });
  return error ? error.details.map((detail) => detail.path.join('.')) : value;
};

exports.field = function (name) {
  return Joi.reach(schemas.user(), name);
};

exports.page = function (input) {
  return Joi.attempt(input, Joi.number().min(1));
};

exports.isSchema = function () {
  return schemas.user().isJoi === true;
};

exports.model = function (model) {
  return model.validate(model.attributes);
};
