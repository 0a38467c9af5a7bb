'use strict';

const Joi = require('joi');

const ROLES = ['admin', 'editor', 'viewer'];

exports.user = () => Joi.object().keys({
  name: Joi.string().trim().min(2).max(80).required(),
  login: Joi.string().regex(/^[a-z0-9_]+$/),
  age: Joi.number().integer().positive().allow(null),
  plan: Joi.string().valid('free', 'team').default('free'),
  tags: Joi.array().items(Joi.string()).unique(),
}).unknown(false);

exports.role = () => Joi.string().valid(ROLES);

exports.roles = () => Joi.array().items(Joi.string().valid(...ROLES));

exports.email = () => Joi.string().email({ minDomainAtoms: 2 });

exports.website = () => Joi.string().uri({ scheme: ['http', 'https'] });

exports.category = function category() {
  return Joi.object({
    title: Joi.string(),
    parent: Joi.lazy(category),
  });
};

exports.upload = () => Joi.object().type(Buffer);

exports.hook = () => Joi.func().arity(1);

exports.nickname = () => Joi.string().notes('shown on the profile');
