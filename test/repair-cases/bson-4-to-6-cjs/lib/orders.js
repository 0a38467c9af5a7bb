const { ObjectId, Long, serialize, deserialize } = require('bson');

function byCustomer(id) {
  return { customer: ObjectId(id) };
}

function placedAt(id) {
  return new Date(new ObjectId(id).generationTime * 1000).toISOString();
}

function cents(text) {
  return Long.fromString(text).multiply(100).toString();
}

function copy(order) {
  return deserialize(serialize(order));
}

module.exports = { byCustomer, placedAt, cents, copy };
