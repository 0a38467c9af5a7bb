const Boom = require('@hapi/boom');

function missing(what) {
  return Boom.notFound(`${what} was not found`).output.payload;
}

function withStatus(statusCode, message) {
  return new Boom(message, { statusCode }).output.payload;
}

function statusOf(error) {
  return error instanceof Boom ? error.output.statusCode : 500;
}

function fromUpstream(error) {
  return Boom.boomify(error, { statusCode: 502 });
}

module.exports = { missing, withStatus, statusOf, fromUpstream, isKnown: (error) => Boom.isBoom(error) };
