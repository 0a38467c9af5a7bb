const { ObjectID } = require('bson');

exports.isId = (text) => ObjectID.isValid(text);
exports.sameId = (left, right) => new ObjectID(left).equals(right);
